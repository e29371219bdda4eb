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
        "//core/schemes:throwaway_key",
        "//formats/pki",
    ],
)

cc_test(
    name = "formats_test",
    size = "small",
    srcs = [
        "formats_test.cc",
        "pki_test.cc",
        "refused.h",
    ],
    deps = [
        ":samples",
        "@deps//:gtest_main",
    ],
)
