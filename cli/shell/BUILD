# What a command is written against: its options, files, console and daemon.
# CLI11 stays behind one small header, since it is slow to compile.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "connection_flags",
    srcs = ["connection_flags.cc"],
    hdrs = ["connection_flags.h"],
    deps = [
        ":console",
        ":files",
        "//base:address",
        "//base:armor",
        "//base:certificate",
        "//client",
        "@deps//:absl",
        "@deps//:absl_log",
    ],
)

cc_library(
    name = "console",
    srcs = ["console.cc"],
    hdrs = ["console.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "files",
    srcs = ["files.cc"],
    hdrs = ["files.h"],
    deps = [
        ":console",
        "//base:file",
        "//core:bytes",
        "//core:secret",
        "//formats:digest",
        "//proto:limits",
        "@deps//:absl",
    ],
)

cc_library(
    name = "json",
    srcs = ["json.cc"],
    hdrs = ["json.h"],
    deps = [
        ":console",
        "//core:status",
        "@deps//:absl",
        "@deps//:protobuf",
    ],
)

cc_library(
    name = "parser",
    srcs = ["parser.cc"],
    hdrs = ["parser.h"],
    deps = [
        ":console",
        ":session",
        "//base:decimal",
        "//base:settings_file",
        "//base:version",
        "//base/usage:usage_commands",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "session",
    srcs = ["session.cc"],
    hdrs = ["session.h"],
    deps = [
        ":connection_flags",
        "//base:question",
        "//client",
        "//core/schemes:registry",
    ],
)
