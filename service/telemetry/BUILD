# The log and the metrics.
# The only package that links prometheus-cpp.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "log",
    srcs = ["log.cc"],
    hdrs = ["log.h"],
    deps = [
        "//core:mutex",
        "@deps//:absl",
    ],
)

cc_library(
    name = "metrics",
    srcs = ["metrics.cc"],
    hdrs = ["metrics.h"],
    deps = [
        "//base:version",
        "//service/access:methods",
        "//storage/types:catalog",
        "//storage/types:observer",
        "@deps//:prometheus",
    ],
)

cc_library(
    name = "reporter",
    srcs = ["reporter.cc"],
    hdrs = ["reporter.h"],
    deps = [
        ":log",
        ":metrics",
        "//storage/types:observer",
    ],
)

cc_test(
    name = "telemetry_test",
    size = "small",
    srcs = ["log_test.cc"],
    deps = [
        ":log",
        "@deps//:gtest_main",
    ],
)
