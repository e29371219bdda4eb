# The two HTTP ports: the one for probes, and the API by the Connect protocol.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

# Beast is slow to compile, and the server changes less often than the handlers.
joined_library(
    name = "http",
    apart = ["http_server.cc"],
    deps = [
        "//base:address",
        "//base:armor",
        "//base:bearer_token",
        "//base:instant",
        "//base:thread",
        "//base:worker_pool",
        "//core:mutex",
        "//core:secret",
        "//core:status",
        "//proto:errors",
        "//proto:limits",
        "//service/access",
        "//service/rpc",
        "//service/telemetry",
        "//service/wire",
        "@deps//:absl",
        "@deps//:grpc",
        "@deps//:protobuf",
        "@deps//:ssl",
        "@deps//:zlib",
    ],
)
