# A C++ client of the daemon: typed calls, and signing whose retries never cost a second leaf.
# It has no console, flags, signals or log set-up. Programs depend on :client.

load("//tools:package.bzl", "joined_library")

package(default_visibility = ["//tests:__subpackages__"])

joined_library(
    name = "client",
    srcs = [
        "batching.cc",
        "client.cc",
        "merger.cc",
        "merger.h",
        "remote_key.cc",
    ],
    hdrs = [
        "batching.h",
        "client.h",
        "message_source.h",
        "paging.h",
        "remote_key.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":connection",
        ":errors",
        ":grpc_status",
        ":options",
        ":watchdog",
        "//base:crypto",
        "//companions",
        "//core:algorithm",
        "//core:bytes",
        "//core:framing",
        "//core:mutex",
        "//core:secret",
        "//core/schemes:registry",
        "//proto:labels",
        "//proto:limits",
        "//proto:messages",
        "//proto:request_id",
        "@deps//:absl",
        "@deps//:crc32c",
    ],
)

cc_library(
    name = "errors",
    srcs = ["errors.cc"],
    hdrs = ["errors.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//core:status",
        "//proto:approval_id",
        "@deps//:absl",
    ],
)

cc_library(
    name = "options",
    hdrs = ["options.h"],
    visibility = ["//visibility:public"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "connection",
    srcs = ["connection.cc"],
    hdrs = ["connection.h"],
    deps = [
        ":approval_wait",
        ":grpc_status",
        ":options",
        ":retry_policy",
        ":token",
        "//base:address",
        "//base:certificate",
        "//base:instant",
        "//core:status",
        "//proto:limits",
        "//proto:services",
        "@deps//:absl",
        "@deps//:grpc",
    ],
)

cc_library(
    name = "grpc_status",
    srcs = ["grpc_status.cc"],
    hdrs = ["grpc_status.h"],
    deps = [
        ":errors",
        "//proto:errors",
        "//proto:messages",
        "@deps//:absl",
        "@deps//:grpc",
    ],
)

cc_library(
    name = "retry_policy",
    srcs = ["retry_policy.cc"],
    hdrs = ["retry_policy.h"],
    deps = [
        ":errors",
        "@deps//:absl",
    ],
)

cc_library(
    name = "watchdog",
    hdrs = ["watchdog.h"],
    deps = [
        "//base:wakeup",
        "@deps//:absl",
    ],
)

cc_library(
    name = "approval_wait",
    srcs = ["approval_wait.cc"],
    hdrs = ["approval_wait.h"],
    deps = [
        ":errors",
        ":options",
        ":retry_policy",
        "//base:instant",
        "//core:status",
        "//proto:messages",
        "@deps//:absl",
    ],
)

cc_library(
    name = "token",
    srcs = ["token.cc"],
    hdrs = ["token.h"],
    deps = [
        ":options",
        "//base:bearer_token",
        "//core:mutex",
        "//core:status",
        "@deps//:grpc",
    ],
)

cc_test(
    name = "client_test",
    size = "small",
    srcs = [
        "batching_test.cc",
        "errors_test.cc",
        "paging_test.cc",
        "retry_policy_test.cc",
        "watchdog_test.cc",
    ],
    deps = [
        ":client",
        ":errors",
        ":grpc_status",
        ":retry_policy",
        ":watchdog",
        "//proto:errors",
        "//proto:messages",
        "@deps//:absl",
        "@deps//:grpc",
        "@deps//:gtest_main",
    ],
)
