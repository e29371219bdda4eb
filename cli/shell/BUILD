# What the commands of leafkeep share: the session, files, JSON and the console.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "shell",
    deps = [
        "//base:address",
        "//base:armor",
        "//base:bearer_token",
        "//base:certificate",
        "//base:file",
        "//base/command",
        "//client",
        "//companions",
        "//core:bytes",
        "//core:mutex",
        "//core:secret",
        "//core:status",
        "//core/schemes:registry",
        "//formats:digest",
        "//proto:limits",
        "@deps//:absl",
        "@deps//:absl_log",
        "@deps//:protobuf",
    ],
)
