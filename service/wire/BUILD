# The API's messages as they arrive and leave: screening, paging, and the types of storage.
# It knows no call and no caller.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "caller_text",
    srcs = ["caller_text.cc"],
    hdrs = ["caller_text.h"],
    deps = [
        "//core:status",
        "//service/telemetry:log",
    ],
)

cc_library(
    name = "messages",
    srcs = ["messages.cc"],
    hdrs = ["messages.h"],
    deps = [
        ":caller_text",
        "//proto:messages",
        "//service/telemetry:log",
        "//service/telemetry:metrics",
        "//storage/ledger:audit",
        "//storage/types:approval",
        "//storage/types:audit_event",
        "//storage/types:key_info",
        "@deps//:absl",
    ],
)

cc_library(
    name = "paging",
    hdrs = ["paging.h"],
    deps = [
        "//core:status",
        "//proto:limits",
        "@deps//:absl",
    ],
)

cc_library(
    name = "screened",
    srcs = ["screened.cc"],
    hdrs = ["screened.h"],
    deps = [
        "//core:status",
        "//proto:limits",
        "@deps//:absl",
        "@deps//:grpc",
        "@deps//:protobuf",
    ],
)

cc_library(
    name = "grpc_error",
    srcs = ["grpc_error.cc"],
    hdrs = ["grpc_error.h"],
    deps = [
        ":caller_text",
        "//core:status",
        "//proto:approval_id",
        "//proto:errors",
        "@deps//:grpc",
    ],
)
