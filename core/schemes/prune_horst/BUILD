# PRUNE-HORST, whose keys may sign a few hundred messages.
# A research scheme; docs/formats/prune-horst.md defines it.

package(default_visibility = [
    "//bench:__subpackages__",
    "//core/schemes:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "prune_horst",
    srcs = ["prune_horst.cc"],
    hdrs = ["prune_horst.h"],
    deps = [
        "//core:algorithm",
        "//core:merkle",
        "//core:signer",
        "//core:text",
        "//core/hash:sha2",
        "//core/simd:aes",
        "//core/simd:cpu",
        "//core/simd/x86",
    ],
)

cc_test(
    name = "prune_horst_test",
    size = "small",
    srcs = ["prune_horst_test.cc"],
    deps = [
        ":prune_horst",
        "//core/schemes:throwaway_key",
        "@deps//:gtest_main",
    ],
)
