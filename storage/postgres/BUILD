# Talking to PostgreSQL: statements, pipelined connections, transactions and migrations.
# The only package that links libpq. Its time limits are part of the custody protocol.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "postgres",
    deps = [
        "//base:address",
        "//base:lock_wait",
        "//core:bytes",
        "//core:mutex",
        "//proto:labels",
        "//storage/schema",
        "@deps//:absl",
        "@deps//:libpq",
    ],
)

cc_test(
    name = "postgres_test",
    size = "small",
    srcs = ["sql_test.cc"],
    deps = [
        ":postgres",
        "@deps//:gtest_main",
    ],
)
