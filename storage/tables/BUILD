# The tables of keys, their versions and their leaves: an interface, and its SQL.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "tables",
    deps = [
        "//base:crypto",
        "//core:algorithm",
        "//core:mutex",
        "//core:secret",
        "//core:signer",
        "//storage/kek",
        "//storage/postgres",
        "//storage/rules",
        "//storage/types",
        "//storage/witness",
        "@deps//:absl",
    ],
)

cc_test(
    name = "tables_test",
    size = "small",
    srcs = ["version_row_test.cc"],
    deps = [
        ":tables",
        "//tests/harness:sample_version",
        "@deps//:gtest_main",
    ],
)
