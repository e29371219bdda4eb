# The metrics port: probes, /metrics and the status page.
# It sees only the catalog, so it can neither sign nor wait for a store.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "forecast",
    srcs = ["forecast.cc"],
    hdrs = ["forecast.h"],
    deps = [
        "//core:mutex",
        "//storage/types:key_info",
        "@deps//:absl",
    ],
)

cc_library(
    name = "http_server",
    srcs = ["http_server.cc"],
    hdrs = ["http_server.h"],
    deps = [
        ":httplib_setup",
        "//base:address",
        "//base:thread",
        "@deps//:absl",
    ],
)

cc_library(
    name = "pages",
    srcs = ["pages.cc"],
    hdrs = ["pages.h"],
    deps = [
        ":forecast",
        ":http_server",
        ":status_page",
        "//base:instant",
        "//core:mutex",
        "//service/telemetry:metrics",
        "//storage/types:catalog",
        "@deps//:absl",
    ],
)

cc_library(
    name = "status_page",
    srcs = ["status_page.cc"],
    hdrs = ["status_page.h"],
    deps = [
        ":forecast",
        "//base:version",
        "//storage/types:catalog",
        "@deps//:absl",
    ],
)

cc_library(
    name = "httplib_setup",
    hdrs = ["httplib_setup.h"],
    deps = ["@deps//:ssl"],
)

cc_test(
    name = "http_test",
    size = "small",
    srcs = ["status_page_test.cc"],
    deps = [
        ":status_page",
        "//core/schemes:registry",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)
