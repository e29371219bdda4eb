# The gRPC port, and a handler for each RPC.
# Every call goes through Call, for its identity, rights, admission, metrics and log.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "rpc",
    deps = [
        "//base:address",
        "//base:instant",
        "//base:lock_wait",
        "//base:thread",
        "//base:worker_pool",
        "//companions",
        "//core:mutex",
        "//core:verifier",
        "//core/schemes:registry",
        "//formats:identifiers",
        "//proto:algorithm_message",
        "//proto:approval_id",
        "//proto:limits",
        "//proto:messages",
        "//proto:request_id",
        "//proto:services",
        "//service/access",
        "//service/telemetry",
        "//service/tokens",
        "//service/wire",
        "//storage:store",
        "//storage/keys:api",
        "//storage/ledger:api",
        "@deps//:absl",
        "@deps//:crc32c",
        "@deps//:grpc",
        "@deps//:grpc_reflection",
    ],
)
