# Talking to PostgreSQL: statements, pipelined connections, transactions and migrations.
# The only package that links libpq. Its time limits are part of the custody protocol.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "sql",
    srcs = ["sql.cc"],
    hdrs = ["sql.h"],
    deps = [
        "//core:bytes",
        "@deps//:absl",
        "@deps//:libpq",
    ],
)

cc_library(
    name = "pool",
    srcs = [
        "connection.cc",
        "pool.cc",
    ],
    hdrs = [
        "connection.h",
        "pool.h",
    ],
    deps = [
        ":conninfo",
        ":remedies",
        ":sql",
        "//base:lock_wait",
        "//core:mutex",
        "@deps//:absl",
        "@deps//:libpq",
    ],
)

cc_library(
    name = "migrations",
    srcs = ["migrations.cc"],
    hdrs = ["migrations.h"],
    deps = [
        ":pool",
        "//storage/schema",
    ],
)

cc_library(
    name = "remedies",
    srcs = ["remedies.cc"],
    hdrs = ["remedies.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "packed_texts",
    srcs = ["packed_texts.cc"],
    hdrs = ["packed_texts.h"],
    deps = [
        "//core:bytes",
        "//proto:labels",
    ],
)

cc_test(
    name = "postgres_test",
    size = "small",
    srcs = ["sql_test.cc"],
    deps = [
        ":sql",
        "@deps//:gtest_main",
    ],
)

cc_library(
    name = "conninfo",
    srcs = ["conninfo.cc"],
    hdrs = ["conninfo.h"],
    deps = [
        "//base:address",
        "@deps//:absl",
        "@deps//:libpq",
    ],
)
