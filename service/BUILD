# leafkeepd.

# For code that is off the signing path and slow to compile.
QUICK_BUILD = ["-O1"]

cc_library(
    name = "log",
    srcs = ["telemetry/log.cc"],
    hdrs = ["telemetry/log.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "address",
    srcs = ["//base:address.cc"],
    hdrs = ["//base:address.h"],
    deps = ["//core:status"],
)

cc_library(
    name = "policy",
    srcs = ["access/policy.cc"],
    hdrs = ["access/policy.h"],
    copts = QUICK_BUILD,
    deps = [
        "//core:text",
        "//storage:store",
    ],
)

cc_library(
    name = "admission",
    srcs = ["access/admission.cc"],
    hdrs = ["access/admission.h"],
    deps = ["//core:status"],
)

cc_library(
    name = "methods",
    hdrs = ["access/methods.h"],
    visibility = ["//tests/service:__pkg__"],
    deps = [
        ":admission",
        ":policy",
    ],
)

cc_library(
    name = "metrics",
    srcs = [
        "telemetry/metrics.cc",
        "telemetry/reporter.cc",
    ],
    hdrs = [
        "telemetry/metrics.h",
        "telemetry/reporter.h",
    ],
    deps = [
        ":log",
        ":methods",
        "//core:version",
        "//storage:store",
        "@deps//:prometheus",
    ],
)

cc_library(
    name = "http_server",
    srcs = ["http/http_server.cc"],
    hdrs = ["http/http_server.h"],
    copts = QUICK_BUILD,
    deps = [":address"],
)

cc_library(
    name = "status_page",
    srcs = [
        "http/forecast.cc",
        "http/status_page.cc",
    ],
    hdrs = [
        "http/forecast.h",
        "http/status_page.h",
    ],
    deps = [
        "//core:version",
        "//storage:store",
    ],
)

cc_library(
    name = "monitor",
    srcs = ["http/pages.cc"],
    hdrs = ["http/pages.h"],
    deps = [
        ":http_server",
        ":metrics",
        ":status_page",
    ],
)

cc_library(
    name = "watched_files",
    srcs = ["watched_files.cc"],
    hdrs = ["watched_files.h"],
    deps = ["//core:status"],
)

cc_library(
    name = "access_files",
    srcs = [
        "access/tls.cc",
        "access_files.cc",
    ],
    hdrs = [
        "access/tls.h",
        "access_files.h",
    ],
    deps = [
        ":metrics",
        ":policy",
        ":watched_files",
        "//core:text",
        "@deps//:crypto",
        "@deps//:grpc",
    ],
)

cc_library(
    name = "rpc_server",
    srcs = [
        "rpc/call.cc",
        "rpc/call.h",
        "rpc/caller_text.cc",
        "rpc/caller_text.h",
        "rpc/key_service.cc",
        "rpc/messages.cc",
        "rpc/messages.h",
        "rpc/rpc_server.cc",
        "rpc/services.h",
        "rpc/sign.cc",
        "rpc/sign.h",
        "rpc/sign_stream.cc",
        "rpc/signing_service.cc",
        "rpc/verify.cc",
        "rpc/verify.h",
    ],
    hdrs = [
        "rpc/rpc_server.h",
        "rpc/runtime.h",
        "rpc/sign_stream.h",
    ],
    deps = [
        ":access_files",
        ":address",
        ":metrics",
        "//core:framing",
        "//core/schemes:registry",
        "//proto:algorithm_message",
        "//proto:errors",
        "//proto:services",
        "//storage:store",
        "//storage:worker_pool",
        "@deps//:crc32c",
        "@deps//:grpc_reflection",
    ],
)

cc_library(
    name = "daemon",
    srcs = ["daemon.cc"],
    hdrs = ["daemon.h"],
    deps = [
        ":monitor",
        ":rpc_server",
        "//core/schemes:self_test",
        "@deps//:absl_log",
    ],
)

cc_library(
    name = "dev_stores",
    srcs = [
        "dev/child.cc",
        "dev/dev_stores.cc",
    ],
    hdrs = [
        "dev/child.h",
        "dev/dev_stores.h",
    ],
    linkopts = ["-ldl"],
    deps = ["//core:status"],
)

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    copts = QUICK_BUILD,
    deps = [":daemon"],
)

cc_binary(
    name = "leafkeepd",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":command_line",
        ":dev_stores",
        ":metrics",
        "//core:hide_memory",
    ],
)

cc_test(
    name = "service_test",
    size = "small",
    srcs = glob(["**/*_test.cc"]) + ["//base:address_test.cc"],
    deps = [
        ":address",
        ":admission",
        ":log",
        ":policy",
        ":status_page",
        "//core/schemes:registry",
        "@deps//:gtest_main",
    ],
)
