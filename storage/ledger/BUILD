# Spends leaves, a batch at a time, and reads the record of them back.
# A SpentLeaf, which only the ledger can make, is the one way to a signature.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "ledger",
    deps = [
        "//base:instant",
        "//base:lock_wait",
        "//base:worker_pool",
        "//core:algorithm",
        "//core:framing",
        "//core:mutex",
        "//core:status",
        "//proto:labels",
        "//proto:limits",
        "//proto:request_id",
        "//storage/approvals",
        "//storage/custody",
        "//storage/keys",
        "//storage/tables",
        "//storage/trees",
        "//storage/types",
        "@deps//:absl",
    ],
)

# What the service may see.
cc_library(
    name = "api",
    hdrs = [
        "audit.h",
        "ledger.h",
        "spend_request.h",
        "spent_leaf.h",
    ],
    visibility = [
        "//service:__subpackages__",
        "//storage:__subpackages__",
    ],
    deps = [
        ":ledger",
        "//core:algorithm",
        "//proto:labels",
        "//storage/types",
        "@deps//:absl",
    ],
)

cc_test(
    name = "ledger_test",
    size = "small",
    srcs = [
        "allotment_test.cc",
        "breaker_test.cc",
        "claim_test.cc",
    ],
    deps = [
        ":ledger",
        "//tests/harness:sample_version",
        "@deps//:gtest_main",
    ],
)
