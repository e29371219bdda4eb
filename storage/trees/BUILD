# A key's public Merkle trees: cached in memory, stored in the database, or built again.
# An upper leaf signs a tree's root only once two computations agree on it.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "tree_record",
    srcs = ["tree_record.cc"],
    hdrs = ["tree_record.h"],
    deps = [
        "//core:signer",
        "//storage/tables:tagger",
    ],
)

cc_library(
    name = "tree_context",
    hdrs = ["tree_context.h"],
    deps = [
        "//storage/postgres:pool",
        "//storage/types:observer",
        "@deps//:absl",
    ],
)

cc_library(
    name = "tree_table",
    srcs = ["tree_table.cc"],
    hdrs = ["tree_table.h"],
    deps = [
        ":tree_context",
        ":tree_record",
        "//base:lock_wait",
        "//storage/tables:open_version",
        "//storage/tables:tree_rows",
        "//storage/types:stop",
    ],
)

cc_library(
    name = "tree_draft",
    srcs = ["tree_draft.cc"],
    hdrs = ["tree_draft.h"],
    deps = [
        ":tree_record",
        "//storage/postgres:pool",
        "//storage/tables:open_version",
        "//storage/tables:tree_rows",
    ],
)

cc_library(
    name = "tree_builder",
    srcs = ["tree_builder.cc"],
    hdrs = ["tree_builder.h"],
    deps = [
        ":tree_context",
        ":tree_draft",
        ":tree_table",
        "//base:instant",
        "//base:thread",
        "//storage/tables:open_version",
        "//storage/types:stop",
        "@deps//:absl",
    ],
)

cc_library(
    name = "tree_cache",
    srcs = ["tree_cache.cc"],
    hdrs = ["tree_cache.h"],
    deps = [
        ":tree_builder",
        ":tree_context",
        ":tree_memory",
        ":tree_table",
        "//base:worker_pool",
        "//core:mutex",
        "//storage/tables:open_version",
        "//storage/types:interest",
        "//storage/types:stop",
        "@deps//:absl",
    ],
)

cc_library(
    name = "tree_memory",
    srcs = ["tree_memory.cc"],
    hdrs = ["tree_memory.h"],
    deps = ["//core:signer"],
)

cc_test(
    name = "trees_test",
    size = "small",
    srcs = [
        "tree_memory_test.cc",
        "tree_record_test.cc",
    ],
    deps = [
        ":tree_memory",
        ":tree_record",
        "@deps//:gtest_main",
    ],
)
