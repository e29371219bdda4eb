# The HTTP port: every unary RPC by the Connect protocol, in JSON or in protobuf's own encoding.
# It decodes a request and passes it to the handler that gRPC uses. It knows no RPC by name.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "codec",
    srcs = ["codec.cc"],
    hdrs = ["codec.h"],
    deps = [
        "//base:armor",
        "//core:status",
        "//proto:errors",
        "//service/rpc:exchange",
        "//service/wire:screened",
        "@deps//:absl",
        "@deps//:grpc",
        "@deps//:protobuf",
    ],
)

cc_library(
    name = "connect_server",
    srcs = ["connect_server.cc"],
    hdrs = ["connect_server.h"],
    deps = [
        ":codec",
        ":http_exchange",
        "//service/access:tls",
        "//service/http:http_server",
        "//service/http:httplib_setup",
        "//service/rpc:call",
        "//service/rpc:identity",
        "//service/rpc:runtime",
        "//service/rpc:unary_route",
        "//service/wire:grpc_error",
        "@deps//:absl",
    ],
)

cc_library(
    name = "http_exchange",
    srcs = ["http_exchange.cc"],
    hdrs = ["http_exchange.h"],
    deps = [
        "//service/access:tls",
        "//service/http:httplib_setup",
        "//service/rpc:exchange",
        "@deps//:grpc",
        "@deps//:ssl",
    ],
)
