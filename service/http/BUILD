# The two HTTP ports: the one for probes, and the API by the Connect protocol.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "http",
    deps = [
        "//base:address",
        "//base:armor",
        "//base:thread",
        "//core:status",
        "//proto:errors",
        "//service/access",
        "//service/rpc",
        "//service/telemetry",
        "//service/wire",
        "@deps//:absl",
        "@deps//:grpc",
        "@deps//:protobuf",
        "@deps//:ssl",
    ],
)
