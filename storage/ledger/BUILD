# Spends leaves, a batch at a time, and reads the record of them back.
# A SpentLeaf, which only the ledger can make, is the one way to a signature.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "audit",
    srcs = ["audit.cc"],
    hdrs = ["audit.h"],
    visibility = above() + ["//service:__subpackages__"],
    deps = [
        ":claim",
        "//storage/custody",
        "//storage/custody:locked_version",
        "//storage/custody:lost_versions",
        "//storage/records:range_rows",
        "//storage/tables:ledger_rows",
        "//storage/types:key_info",
        "//storage/types:ledger_entry",
        "@deps//:absl",
    ],
)

cc_library(
    name = "ledger",
    srcs = [
        "ledger.cc",
        "spent_leaf_state.h",
    ],
    hdrs = ["ledger.h"],
    visibility = above() + ["//service:__subpackages__"],
    deps = [
        ":batch",
        ":key_queues",
        ":spent_leaf",
        "//base:lock_wait",
        "//core:framing",
        "//core:mutex",
        "//storage/acts:approval_gate",
        "//storage/custody:key_report",
        "//storage/keys:succession",
        "//storage/tables:open_version",
        "//storage/trees:tree_cache",
        "@deps//:absl",
    ],
)

cc_library(
    name = "spent_leaf",
    srcs = [
        "spent_leaf.cc",
        "spent_leaf_state.h",
    ],
    hdrs = [
        "spend_request.h",
        "spent_leaf.h",
    ],
    visibility = above() + ["//service:__subpackages__"],
    deps = [
        "//core:algorithm",
        "//proto:labels",
        "//storage/tables:open_version",
        "//storage/trees:tree_cache",
        "//storage/types:interest",
        "//storage/types:key_info",
        "@deps//:absl",
    ],
)

cc_library(
    name = "allotment",
    srcs = ["allotment.cc"],
    hdrs = ["allotment.h"],
    deps = [
        ":claim",
        "//storage/tables:ledger_rows",
        "//storage/tables:quota_rows",
        "//storage/tables:version_row",
        "//storage/types:ledger_entry",
        "@deps//:absl",
    ],
)

cc_library(
    name = "batch",
    srcs = ["batch.cc"],
    hdrs = ["batch.h"],
    deps = [
        ":allotment",
        "//base:instant",
        "//base:lock_wait",
        "//storage/acts:approval_gate",
        "//storage/custody",
        "//storage/custody:installation",
        "//storage/custody:locked_version",
        "//storage/postgres:migrations",
        "//storage/rules:breaker",
        "//storage/tables:ledger_rows",
        "//storage/tables:version_row",
        "@deps//:absl",
    ],
)

cc_library(
    name = "claim",
    srcs = ["claim.cc"],
    hdrs = ["claim.h"],
    deps = [
        ":spent_leaf",
        "//core:framing",
        "//proto:limits",
        "//storage/tables:ledger_rows",
        "//storage/tables:open_version",
        "//storage/types:approval",
    ],
)

cc_library(
    name = "key_queues",
    srcs = ["key_queues.cc"],
    hdrs = ["key_queues.h"],
    deps = [
        ":spent_leaf",
        "//base:instant",
        "//base:lock_wait",
        "//base:worker_pool",
        "//core:mutex",
    ],
)

cc_test(
    name = "ledger_test",
    size = "small",
    srcs = [
        "allotment_test.cc",
        "claim_test.cc",
    ],
    deps = [
        ":allotment",
        ":claim",
        "//storage/tables:sample_version",
        "@deps//:gtest_main",
    ],
)
