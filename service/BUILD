# leafkeepd: its command line, and the daemon that puts the parts together.
# It follows its certificates and policy as their files change.

cc_library(
    name = "access_files",
    srcs = ["access_files.cc"],
    hdrs = ["access_files.h"],
    deps = [
        ":watched_files",
        "//service/access:policy",
        "//service/access:tls",
        "//service/telemetry:log",
        "//service/telemetry:metrics",
        "//service/tokens:issuers",
    ],
)

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    deps = [
        ":daemon",
        "//base:decimal",
        "//base:settings_file",
        "//base:version",
        "//base/usage:usage_commands",
        "//service/setup",
        "//storage/types:options",
        "@deps//:absl",
    ],
)

cc_library(
    name = "daemon",
    srcs = ["daemon.cc"],
    hdrs = ["daemon.h"],
    deps = [
        ":access_files",
        ":open_files",
        "//base:address",
        "//base:instant",
        "//base:thread",
        "//base:version",
        "//core/schemes:registry",
        "//core/schemes:self_test",
        "//service/connect:connect_server",
        "//service/http:pages",
        "//service/rpc:rpc_server",
        "//service/telemetry:log",
        "//service/telemetry:reporter",
        "//storage/types:options",
        "@deps//:absl",
        "@deps//:absl_log",
    ],
)

cc_library(
    name = "watched_files",
    srcs = ["watched_files.cc"],
    hdrs = ["watched_files.h"],
    deps = [
        "//base:file",
        "//core:status",
    ],
)

cc_library(
    name = "open_files",
    srcs = ["open_files.cc"],
    hdrs = ["open_files.h"],
    deps = ["@deps//:absl"],
)

cc_binary(
    name = "leafkeepd",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":command_line",
        ":maintenance_commands",
        "//base:hide_memory",
        "//base:keep_openssl",
        "//service/dev:dev_stores",
        "//storage:maintenance",
        "@deps//:jemalloc",
    ],
)

cc_library(
    name = "confirm",
    hdrs = ["confirm.h"],
    deps = [
        ":command_line",
        "//base:question",
    ],
)

cc_library(
    name = "maintenance_commands",
    srcs = ["maintenance_commands.cc"],
    hdrs = ["maintenance_commands.h"],
    deps = [
        ":command_line",
        ":confirm",
        ":site_commands",
        "//core/schemes:registry",
        "//service/telemetry:log",
        "//service/telemetry:reporter",
        "//storage:maintenance",
        "@deps//:absl",
    ],
)

cc_library(
    name = "site_commands",
    srcs = ["site_commands.cc"],
    hdrs = ["site_commands.h"],
    deps = [
        ":command_line",
        ":confirm",
        "//base:file",
        "//core/schemes:registry",
        "//formats:keys",
        "//storage/sites",
        "//storage/types:observer",
    ],
)
