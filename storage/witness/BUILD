# The witness: the second store, which grants each leaf once and does not share the database's fate.
# It is a folder of files, or a second PostgreSQL server.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "files",
    srcs = [
        "mark_file.cc",
        "witness_files.cc",
    ],
    hdrs = [
        "mark_file.h",
        "witness_files.h",
    ],
    deps = [
        "//base:crypto",
        "//storage/rules:mark_moves",
        "//storage/rules:pairing",
        "//storage/rules:shadow_moves",
        "//storage/types:key_info",
        "@deps//:absl",
    ],
)

cc_library(
    name = "number_rows",
    srcs = ["number_rows.cc"],
    hdrs = ["number_rows.h"],
    deps = [
        "//storage/postgres:sql",
        "//storage/rules:version_numbers",
    ],
)

cc_library(
    name = "witness",
    srcs = [
        "file_witness.cc",
        "mark_pair.cc",
        "mark_pair.h",
        "postgres_witness.cc",
        "shadows.cc",
        "shadows.h",
        "witness.cc",
    ],
    hdrs = ["witness.h"],
    deps = [
        ":files",
        ":number_rows",
        "//base:file",
        "//base:instant",
        "//base:lock_wait",
        "//storage/postgres:migrations",
        "//storage/postgres:pool",
        "//storage/rules:mark_moves",
        "//storage/rules:pairing",
        "//storage/rules:shadow_moves",
        "//storage/rules:version_numbers",
        "//storage/types:approval",
        "@deps//:absl",
    ],
)

cc_test(
    name = "witness_test",
    size = "small",
    srcs = ["witness_files_test.cc"],
    deps = [
        ":files",
        "@deps//:gtest_main",
    ],
)
