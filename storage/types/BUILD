# Plain values that storage shares with the service: options, events and what is known of each key.
# None of it is secret, and none of it touches a store.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above() + ["//service:__subpackages__"])

joined_library(
    name = "types",
    deps = [
        "//base:instant",
        "//core:algorithm",
        "//core:bytes",
        "//core:mutex",
        "//core:status",
        "//proto:labels",
        "@deps//:absl",
    ],
)

cc_test(
    name = "types_test",
    size = "small",
    srcs = [
        "catalog_test.cc",
        "forecast_test.cc",
    ],
    deps = [
        ":types",
        "//core/schemes:registry",
        "@deps//:gtest_main",
    ],
)
