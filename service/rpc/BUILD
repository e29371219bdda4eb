# The gRPC port, and a handler for each RPC.
# Every call goes through Call, for its identity, rights, admission, metrics and log.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "rpc_server",
    srcs = ["rpc_server.cc"],
    hdrs = ["rpc_server.h"],
    deps = [
        ":identity",
        ":reflection",
        ":routes",
        ":runtime",
        ":services",
        ":sign_stream",
        ":unary_route",
        "//base:address",
        "//base:thread",
        "//service/access:tls",
        "//storage/ledger",
        "@deps//:absl",
        "@deps//:grpc",
    ],
)

cc_library(
    name = "services",
    srcs = [
        "approval_service.cc",
        "audit_service.cc",
        "key_service.cc",
        "signing_service.cc",
    ],
    hdrs = ["services.h"],
    deps = [
        ":call",
        ":routes",
        ":runtime",
        ":sign",
        ":sign_stream",
        ":verify",
        "//proto:algorithm_message",
        "//proto:limits",
        "//proto:messages",
        "//service/wire:messages",
        "//service/wire:paging",
        "//storage/keys:key_manager",
        "@deps//:absl",
    ],
)

cc_library(
    name = "call",
    srcs = ["call.cc"],
    hdrs = ["call.h"],
    deps = [
        ":exchange",
        ":identity",
        ":runtime",
        "//base:instant",
        "//base:lock_wait",
        "//proto:limits",
        "//service/access:methods",
        "//service/wire:grpc_error",
        "//storage/ledger",
        "@deps//:absl",
    ],
)

cc_library(
    name = "runtime",
    hdrs = ["runtime.h"],
    deps = [
        "//base:thread",
        "//base:worker_pool",
        "//core/schemes:registry",
        "//service/access:admission",
        "//service/access:policy",
        "//service/telemetry:log",
        "//service/telemetry:metrics",
        "//service/tokens:issuers",
        "//storage:store",
    ],
)

cc_library(
    name = "sign",
    srcs = ["sign.cc"],
    hdrs = ["sign.h"],
    deps = [
        ":call",
        "//proto:approval_id",
        "//proto:limits",
        "//proto:messages",
        "//service/wire:caller_text",
        "@deps//:crc32c",
    ],
)

cc_library(
    name = "sign_stream",
    srcs = ["sign_stream.cc"],
    hdrs = ["sign_stream.h"],
    deps = [
        ":grpc_exchange",
        ":runtime",
        ":sign",
        "//base:instant",
        "//core:mutex",
        "//proto:limits",
        "//service/wire:screened",
        "@deps//:absl",
        "@deps//:grpc",
    ],
)

cc_library(
    name = "verify",
    srcs = ["verify.cc"],
    hdrs = ["verify.h"],
    deps = [
        ":call",
        "//core:verifier",
        "//proto:messages",
    ],
)

cc_library(
    name = "routes",
    hdrs = ["routes.h"],
    deps = [
        ":call",
        ":grpc_exchange",
        ":unary_route",
        "//service/wire:screened",
        "@deps//:absl",
        "@deps//:grpc",
    ],
)

cc_library(
    name = "reflection",
    srcs = ["reflection.cc"],
    hdrs = ["reflection.h"],
    deps = [
        "//proto:services",
        "@deps//:grpc",
        "@deps//:grpc_reflection",
    ],
)

cc_library(
    name = "exchange",
    hdrs = ["exchange.h"],
    deps = [
        "//base:instant",
        "//proto:limits",
    ],
)

cc_library(
    name = "grpc_exchange",
    hdrs = ["grpc_exchange.h"],
    deps = [
        ":exchange",
        "@deps//:absl",
        "@deps//:grpc",
    ],
)

cc_library(
    name = "identity",
    srcs = ["identity.cc"],
    hdrs = ["identity.h"],
    deps = [
        ":exchange",
        ":grpc_exchange",
        ":runtime",
        "//service/access:tls",
        "//service/wire:grpc_error",
        "@deps//:absl",
        "@deps//:grpc",
    ],
)

cc_library(
    name = "unary_route",
    hdrs = ["unary_route.h"],
    deps = [
        ":exchange",
        "//service/access:methods",
    ],
)
