# Key, signature and certificate files, as other programs and people write them.
# The samples are also the fuzzers' seeds.

package(default_testonly = True)

cc_library(
    name = "samples",
    srcs = ["samples.cc"],
    hdrs = ["samples.h"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//companions",
        "//core:framing",
        "//core/schemes:registry",
        "//core/schemes:throwaway_key",
        "//formats:der",
        "//formats:keys",
        "//formats/pki",
        "@deps//:absl",
    ],
)

cc_test(
    name = "formats_test",
    size = "small",
    srcs = [
        "cose_test.cc",
        "formats_test.cc",
        "pki_test.cc",
        "refused.h",
    ],
    deps = [
        ":samples",
        "//base:armor",
        "//core:status",
        "//formats:cose",
        "//formats:der",
        "//formats:digest",
        "//formats:keys",
        "//formats:last_signature",
        "//formats:signature",
        "//formats/pki",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)
