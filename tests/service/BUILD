# leafkeepd from the outside, on real PostgreSQL.
# Its RPCs, access rules, metrics and commands.

cc_library(
    name = "fixture",
    testonly = True,
    srcs = ["fixture.cc"],
    hdrs = ["fixture.h"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//client:grpc_status",
        "//proto:services",
        "//tests/harness:client",
        "//tests/harness:system",
        "@deps//:absl",
        "@deps//:crypto",
        "@deps//:grpc",
        "@deps//:gtest",
    ],
)

cc_test(
    name = "service_test",
    srcs = glob(["*_test.cc"]),
    data = [
        "//docs:monitoring.md",
        "//service:leafkeepd",
    ],
    deps = [
        ":fixture",
        "//base:version",
        "//proto:errors",
        "//service/access",
        "//tests/harness:authority",
        "//tests/harness:system",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)
