# The log, the metrics, and the pages that show them.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "telemetry",
    deps = [
        "//base:condition",
        "//base:days",
        "//base:file",
        "//base:instant",
        "//base:thread",
        "//base:version",
        "//core:mutex",
        "//service/access",
        "//storage/types",
        "@deps//:absl",
        "@deps//:prometheus",
    ],
)

cc_test(
    name = "telemetry_test",
    size = "small",
    srcs = [
        "log_test.cc",
        "status_page_test.cc",
    ],
    deps = [
        ":telemetry",
        "//base:file",
        "//core/schemes:registry",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)
