# Joins the database, the witness and the KEKs, and runs the state machine on the real stores.
# Every change to a version but a batch goes through LockedVersion.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "custody",
    srcs = ["custody.cc"],
    hdrs = ["custody.h"],
    deps = [
        ":installation",
        ":leaf_memory",
        ":version_cache",
        "//base:wakeup",
        "//storage/anchor",
        "//storage/anchor:anchored_witness",
        "//storage/kek:kek_ring",
        "//storage/postgres:migrations",
        "//storage/postgres:pool",
        "//storage/records:own_key_rows",
        "//storage/records:record_keys",
        "//storage/tables:installation_row",
        "//storage/trees:tree_cache",
        "//storage/types:catalog",
        "//storage/types:observer",
        "//storage/types:options",
        "//storage/types:stop",
        "//storage/witness",
    ],
)

cc_library(
    name = "installation",
    srcs = ["installation.cc"],
    hdrs = ["installation.h"],
    deps = [
        "//storage/postgres:pool",
        "//storage/rules:pairing",
        "//storage/tables:installation_row",
        "//storage/witness",
    ],
)

cc_library(
    name = "key_report",
    srcs = ["key_report.cc"],
    hdrs = ["key_report.h"],
    deps = [
        ":custody",
        ":installation",
        "//storage/records:range_rows",
        "//storage/rules:mark_moves",
    ],
)

cc_library(
    name = "leaf_memory",
    hdrs = ["leaf_memory.h"],
    deps = [
        "//base:crypto",
        "//core:mutex",
    ],
)

cc_library(
    name = "locked_version",
    srcs = ["locked_version.cc"],
    hdrs = ["locked_version.h"],
    deps = [
        ":custody",
        ":installation",
        "//base:instant",
        "//storage/rules:mark_moves",
        "//storage/tables:ledger_rows",
        "//storage/tables:tree_rows",
        "//storage/tables:version_row",
        "//storage/tables:wrapped_secrets",
        "@deps//:absl",
    ],
)

cc_library(
    name = "lost_versions",
    srcs = ["lost_versions.cc"],
    hdrs = ["lost_versions.h"],
    deps = [
        ":custody",
        ":installation",
        "//storage/rules:version_numbers",
        "//storage/tables:version_row",
    ],
)

cc_library(
    name = "version_cache",
    srcs = ["version_cache.cc"],
    hdrs = ["version_cache.h"],
    deps = [
        "//core:mutex",
        "//storage/tables:open_version",
        "//storage/tables:version_row",
        "//storage/types:observer",
        "//storage/types:options",
        "@deps//:absl",
    ],
)

cc_library(
    name = "other_databases",
    srcs = ["other_databases.cc"],
    hdrs = ["other_databases.h"],
    deps = [
        ":custody",
        "//base:instant",
        "//base:thread",
        "//storage/tables:installation_row",
        "@deps//:absl",
    ],
)
