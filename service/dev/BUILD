# The stores of --dev: a private PostgreSQL, a file witness and a KEK in one folder.
# For trying Leafkeep out, not for real keys.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "child",
    srcs = ["child.cc"],
    hdrs = ["child.h"],
    deps = ["//core:status"],
)

cc_library(
    name = "dev_stores",
    srcs = ["dev_stores.cc"],
    hdrs = ["dev_stores.h"],
    linkopts = ["-ldl"],
    deps = [
        ":child",
        "@deps//:absl",
    ],
)
