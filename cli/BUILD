# The command line. CLI11, gRPC and the JSON libraries each stay behind one small header.

package(default_visibility = [
    "//cli:__subpackages__",
    "//tests:__subpackages__",
])

# For code that parses and prints, where the compiler's time matters more than its own.
QUICK_TO_COMPILE = [
    "-O0",
    "-U_FORTIFY_SOURCE",
]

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
        "//core:framing",
        "//core:secret",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "json",
    srcs = ["json.cc"],
    hdrs = ["json.h"],
    copts = QUICK_TO_COMPILE,
    deps = [
        "//core:status",
        "@deps//:protobuf",
    ],
)

cc_library(
    name = "client",
    srcs = [
        "client.cc",
        "remote_key.cc",
        "session.cc",
    ],
    hdrs = [
        "client.h",
        "remote_key.h",
        "session.h",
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
    srcs = ["parser.cc"],
    hdrs = ["parser.h"],
    copts = QUICK_TO_COMPILE,
    deps = [
        ":client",
        "//core:version",
    ],
)

cc_library(
    name = "load",
    srcs = ["load.cc"],
    hdrs = ["load.h"],
    deps = [":client"],
)

cc_library(
    name = "offline_audit",
    srcs = ["offline_audit.cc"],
    hdrs = ["offline_audit.h"],
    deps = [
        ":files",
        ":json",
        "//cli/formats",
        "//proto:messages",
    ],
)

cc_binary(
    name = "leafkeep",
    srcs = [
        "algorithms.cc",
        "audit.cc",
        "bench.cc",
        "commands.h",
        "key_generation.cc",
        "key_lifecycle.cc",
        "key_view.cc",
        "keys.cc",
        "keys.h",
        "main.cc",
        "message_options.cc",
        "message_options.h",
        "sign.cc",
        "verify.cc",
    ],
    copts = QUICK_TO_COMPILE,
    visibility = ["//visibility:public"],
    deps = [
        ":command",
        ":load",
        ":offline_audit",
        "//cli/formats",
        "//cli/pki:commands",
        "//cli/speed",
        "//core:hide_memory",
        "//proto:algorithm_message",
    ],
)
