# leafkeepd from the outside, on real PostgreSQL.

cc_library(
    name = "fixture",
    testonly = True,
    srcs = ["fixture.cc"],
    hdrs = ["fixture.h"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    deps = [
        "//proto:services",
        "//tests/harness",
        "@deps//:crypto",
        "@deps//:gtest",
    ],
)

cc_test(
    name = "service_test",
    srcs = glob(["*_test.cc"]),
    data = [
        "//:docs/metrics.md",
        "//service:leafkeepd",
    ],
    deps = [
        ":fixture",
        "//proto:errors",
        "//service:methods",
        "@deps//:gtest_main",
    ],
)
