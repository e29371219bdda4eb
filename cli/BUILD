# The command line. CLI11, gRPC and the JSON libraries each stay behind one small header.

package(default_visibility = [
    "//cli:__subpackages__",
    "//formats:__subpackages__",
    "//tests:__subpackages__",
])

# For code that parses and prints, where the compiler's time matters more than its own.
QUICK_TO_COMPILE = [
    "-O0",
    "-U_FORTIFY_SOURCE",
]

exports_files([
    "commands/cert.cc",
    "commands/cert.h",
])

cc_library(
    name = "console",
    srcs = ["shell/console.cc"],
    hdrs = ["shell/console.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "files",
    srcs = ["shell/files.cc"],
    hdrs = ["shell/files.h"],
    deps = [
        ":console",
        "//core:framing",
        "//core:secret",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "json",
    srcs = ["shell/json.cc"],
    hdrs = ["shell/json.h"],
    copts = QUICK_TO_COMPILE,
    deps = [
        "//core:status",
        "@deps//:protobuf",
    ],
)

cc_library(
    name = "client",
    srcs = [
        "shell/session.cc",
        "//client:client.cc",
        "//client:remote_key.cc",
    ],
    hdrs = [
        "shell/session.h",
        "//client:client.h",
        "//client:remote_key.h",
    ],
    copts = QUICK_TO_COMPILE,
    deps = [
        ":files",
        ":json",
        "//core:text",
        "//core/schemes:registry",
        "//proto:services",
        "@deps//:absl_log",
        "@deps//:crc32c",
        "@deps//:crypto",
    ],
)

# What a command is written against.
cc_library(
    name = "command",
    srcs = ["shell/parser.cc"],
    hdrs = ["shell/parser.h"],
    copts = QUICK_TO_COMPILE,
    deps = [
        ":client",
        "//core:version",
    ],
)

cc_library(
    name = "load",
    srcs = ["commands/load.cc"],
    hdrs = ["commands/load.h"],
    deps = [":client"],
)

cc_library(
    name = "offline_audit",
    srcs = ["commands/offline_audit.cc"],
    hdrs = ["commands/offline_audit.h"],
    deps = [
        ":files",
        ":json",
        "//formats",
        "//proto:messages",
    ],
)

cc_binary(
    name = "leafkeep",
    srcs = [
        "commands/algorithms.cc",
        "commands/audit.cc",
        "commands/bench.cc",
        "commands/commands.h",
        "commands/key_generation.cc",
        "commands/key_lifecycle.cc",
        "commands/key_text.cc",
        "commands/key_text.h",
        "commands/key_view.cc",
        "commands/message_options.cc",
        "commands/message_options.h",
        "commands/sign.cc",
        "commands/verify.cc",
        "main.cc",
    ],
    copts = QUICK_TO_COMPILE,
    visibility = ["//visibility:public"],
    deps = [
        ":command",
        ":load",
        ":offline_audit",
        "//cli/speed",
        "//core:hide_memory",
        "//formats",
        "//formats/pki:commands",
        "//proto:algorithm_message",
    ],
)
