# Padding, midstates, batches and the choice of kernel.

package(default_visibility = [
    "//bench:__subpackages__",
    "//core:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "hash",
    srcs = ["hash.cc"],
    hdrs = ["hash.h"],
    deps = [
        "//core:algorithm",
        "//core/simd:hash_kernel",
    ],
)
