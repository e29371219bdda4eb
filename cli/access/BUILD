# Commands on the way in to a daemon: who the caller is, and the helper of the two plug-ins.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "access",
    srcs = [
        "helper.cc",
        "whoami.cc",
    ],
    hdrs = ["commands.h"],
    deps = [
        "//base:file",
        "//cli/shell:console",
        "//cli/shell:json",
        "//cli/shell:parser",
        "//client",
        "//client/plugin:frames",
        "//formats:identifiers",
        "//proto:limits",
        "@deps//:absl",
    ],
)
