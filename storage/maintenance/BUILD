# The operator's commands on the stores: init, reseed, rewrap, prune, write-off and check.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "maintenance",
    deps = [
        "//storage/custody",
        "//storage/postgres",
        "//storage/rules",
        "//storage/types",
        "@deps//:absl",
    ],
)

# What the service may see.
cc_library(
    name = "api",
    hdrs = ["maintenance.h"],
    visibility = [
        "//service:__subpackages__",
        "//storage:__subpackages__",
    ],
    deps = [
        ":maintenance",
        "//storage/types",
        "@deps//:absl",
    ],
)
