# The database's tables: all of their SQL, and the tags and wrapping that protect their rows.
# The statements are only made here. The packages above choose the transactions.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "generation_rows",
    srcs = ["generation_rows.cc"],
    hdrs = ["generation_rows.h"],
    deps = [
        ":stamp",
        ":version_row",
        "//storage/postgres:pool",
        "//storage/postgres:sql",
        "@deps//:absl",
    ],
)

cc_library(
    name = "installation_row",
    srcs = ["installation_row.cc"],
    hdrs = ["installation_row.h"],
    deps = [
        "//storage/postgres:migrations",
        "//storage/postgres:sql",
        "//storage/rules:pairing",
        "@deps//:absl",
    ],
)

cc_library(
    name = "ledger_rows",
    srcs = ["ledger_rows.cc"],
    hdrs = ["ledger_rows.h"],
    deps = [
        ":open_version",
        "//storage/postgres:packed_texts",
        "//storage/postgres:sql",
        "//storage/rules:mark_moves",
        "//storage/types:ledger_entry",
        "@deps//:absl",
    ],
)

cc_library(
    name = "lost_number_rows",
    srcs = ["lost_number_rows.cc"],
    hdrs = ["lost_number_rows.h"],
    deps = [
        "//storage/postgres:sql",
        "//storage/witness:number_rows",
    ],
)

cc_library(
    name = "open_version",
    srcs = ["open_version.cc"],
    hdrs = ["open_version.h"],
    deps = [
        ":tagger",
        ":wrapped_secrets",
        "//core:signer",
        "//storage/rules:range_moves",
        "//storage/types:key_info",
    ],
)

cc_library(
    name = "quota_rows",
    srcs = ["quota_rows.cc"],
    hdrs = ["quota_rows.h"],
    deps = ["//storage/postgres:sql"],
)

cc_library(
    name = "settings_row",
    srcs = ["settings_row.cc"],
    hdrs = ["settings_row.h"],
    deps = [
        "//storage/postgres:sql",
        "//storage/types:key_info",
    ],
)

cc_library(
    name = "tagger",
    hdrs = ["tagger.h"],
    deps = [
        "//base:crypto",
        "//core:secret",
    ],
)

cc_library(
    name = "tree_rows",
    srcs = ["tree_rows.cc"],
    hdrs = ["tree_rows.h"],
    deps = [
        "//core:signer",
        "//storage/postgres:sql",
        "@deps//:absl",
    ],
)

cc_library(
    name = "version_row",
    srcs = ["version_row.cc"],
    hdrs = ["version_row.h"],
    deps = [
        ":open_version",
        ":settings_row",
        "//storage/postgres:pool",
        "//storage/rules:mark_moves",
    ],
)

cc_library(
    name = "wrapped_secrets",
    srcs = ["wrapped_secrets.cc"],
    hdrs = ["wrapped_secrets.h"],
    deps = [
        ":stamp",
        "//base:crypto",
        "//core:algorithm",
        "//storage/kek:kek_ring",
        "//storage/postgres:sql",
        "//storage/types:key_info",
    ],
)

cc_library(
    name = "sample_version",
    testonly = True,
    hdrs = ["sample_version.h"],
    deps = [
        ":version_row",
        "//core/schemes:registry",
    ],
)

cc_test(
    name = "tables_test",
    size = "small",
    srcs = [
        "settings_row_test.cc",
        "version_row_test.cc",
    ],
    deps = [
        ":sample_version",
        ":settings_row",
        ":version_row",
        "@deps//:gtest_main",
    ],
)

cc_library(
    name = "stamp",
    hdrs = ["stamp.h"],
)
