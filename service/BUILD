# leafkeepd.

# For code that is off the signing path and slow to compile.
QUICK_BUILD = ["-O1"]

cc_library(
    name = "log",
    srcs = ["log.cc"],
    hdrs = ["log.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "address",
    srcs = ["address.cc"],
    hdrs = ["address.h"],
    deps = ["//core:status"],
)

cc_library(
    name = "policy",
    srcs = ["policy.cc"],
    hdrs = ["policy.h"],
    copts = QUICK_BUILD,
    deps = [
        "//core:text",
        "//storage:store",
    ],
)

cc_library(
    name = "admission",
    srcs = ["admission.cc"],
    hdrs = ["admission.h"],
    deps = ["//core:status"],
)

cc_library(
    name = "methods",
    hdrs = ["methods.h"],
    visibility = ["//tests/service:__pkg__"],
    deps = [
        ":admission",
        ":policy",
    ],
)

cc_library(
    name = "metrics",
    srcs = [
        "metrics.cc",
        "reporter.cc",
    ],
    hdrs = [
        "metrics.h",
        "reporter.h",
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
    srcs = ["http_server.cc"],
    hdrs = ["http_server.h"],
    copts = QUICK_BUILD,
    deps = [":address"],
)

cc_library(
    name = "status_page",
    srcs = [
        "forecast.cc",
        "status_page.cc",
    ],
    hdrs = [
        "forecast.h",
        "status_page.h",
    ],
    deps = [
        "//core:version",
        "//storage:store",
    ],
)

cc_library(
    name = "monitor",
    srcs = ["monitor.cc"],
    hdrs = ["monitor.h"],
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
        "access_files.cc",
        "tls.cc",
    ],
    hdrs = [
        "access_files.h",
        "tls.h",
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
        "call.cc",
        "call.h",
        "caller_text.cc",
        "caller_text.h",
        "key_service.cc",
        "messages.cc",
        "messages.h",
        "rpc_server.cc",
        "services.h",
        "sign.cc",
        "sign.h",
        "signing_service.cc",
        "streams.cc",
        "verify.cc",
        "verify.h",
    ],
    hdrs = [
        "rpc_server.h",
        "runtime.h",
        "streams.h",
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
        "child.cc",
        "dev_stores.cc",
    ],
    hdrs = [
        "child.h",
        "dev_stores.h",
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
    srcs = glob(["*_test.cc"]),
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
