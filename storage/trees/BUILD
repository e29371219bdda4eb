# A key's public Merkle trees: cached in memory, stored in the database, or built again.
# An upper leaf signs a tree's root only once two computations agree on it.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "trees",
    deps = [
        "//base:instant",
        "//base:lock_wait",
        "//base:thread",
        "//base:worker_pool",
        "//core:mutex",
        "//core:signer",
        "//storage/postgres",
        "//storage/tables",
        "//storage/types",
        "@deps//:absl",
    ],
)

cc_test(
    name = "trees_test",
    size = "small",
    srcs = [
        "tree_memory_test.cc",
        "tree_record_test.cc",
    ],
    deps = [
        ":trees",
        "@deps//:gtest_main",
    ],
)
