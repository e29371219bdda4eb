# The stores of --dev: a private PostgreSQL, a file witness and a KEK in one folder.
# For trying Leafkeep out, not for real keys.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "dev",
    linkopts = ["-ldl"],
    deps = [
        "//core:status",
        "@deps//:absl",
    ],
)
