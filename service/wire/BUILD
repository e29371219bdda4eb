# The API's messages as they arrive and leave: screening, paging, and the types of storage.
# It knows no call and no caller.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "wire",
    deps = [
        "//core:status",
        "//proto:approval_id",
        "//proto:errors",
        "//proto:limits",
        "//proto:messages",
        "//service/access",
        "//service/telemetry",
        "//storage/approvals:api",
        "//storage/events:api",
        "//storage/ledger:api",
        "//storage/types",
        "@deps//:absl",
        "@deps//:grpc",
        "@deps//:protobuf",
    ],
)
