# A key's life: creating, importing and generating it, its successors, and its end.
# The sweep, which finds what a crash, a restore or another replica has changed, is here too.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "key_manager",
    srcs = [
        "key_manager_confirm.cc",
        "key_manager_create.cc",
        "key_manager_lifecycle.cc",
        "key_manager_read.cc",
    ],
    hdrs = ["key_manager.h"],
    visibility = above() + ["//service:__subpackages__"],
    deps = [
        ":estimate",
        ":new_key",
        ":new_version",
        ":succession",
        "//storage/acts:act",
        "//storage/anchor",
        "//storage/custody:key_report",
        "//storage/custody:locked_version",
        "//storage/custody:other_databases",
        "//storage/records:approval_rows",
        "//storage/records:event_rows",
        "//storage/records:own_key_rows",
        "//storage/tables:ledger_rows",
        "//storage/tables:settings_row",
        "//storage/types:audit_event",
        "//storage/types:key_info",
        "//storage/types:ledger_entry",
        "@deps//:absl",
    ],
)

cc_library(
    name = "generator",
    srcs = ["generator.cc"],
    hdrs = ["generator.h"],
    deps = [
        ":new_version",
        "//storage/custody",
        "//storage/custody:key_report",
        "//storage/custody:locked_version",
        "//storage/tables:generation_rows",
        "//storage/tables:settings_row",
        "//storage/tables:tree_rows",
        "//storage/trees:tree_builder",
        "//storage/trees:tree_table",
    ],
)

cc_library(
    name = "new_key",
    hdrs = ["new_key.h"],
    deps = [
        "//core:secret",
        "//storage/types:key_info",
    ],
)

cc_library(
    name = "new_version",
    srcs = ["new_version.cc"],
    hdrs = ["new_version.h"],
    deps = [
        ":new_key",
        "//storage/acts:act",
        "//storage/custody",
        "//storage/custody:installation",
        "//storage/custody:locked_version",
        "//storage/rules:import_range",
        "//storage/tables:generation_rows",
        "//storage/tables:installation_row",
        "//storage/tables:ledger_rows",
        "//storage/tables:lost_number_rows",
        "//storage/tables:settings_row",
        "//storage/tables:version_row",
    ],
)

cc_library(
    name = "succession",
    srcs = ["succession.cc"],
    hdrs = ["succession.h"],
    deps = [
        ":new_version",
        "//storage/acts:act",
        "//storage/custody",
        "//storage/custody:key_report",
        "//storage/custody:locked_version",
        "//storage/records:approval_rows",
        "//storage/records:own_key_rows",
        "//storage/tables:settings_row",
    ],
)

cc_library(
    name = "sweeper",
    srcs = ["sweeper.cc"],
    hdrs = ["sweeper.h"],
    deps = [
        ":succession",
        "//base:instant",
        "//base:lock_wait",
        "//base:thread",
        "//storage/acts:approval_cases",
        "//storage/custody",
        "//storage/custody:installation",
        "//storage/custody:key_report",
        "//storage/custody:locked_version",
        "//storage/custody:lost_versions",
        "//storage/postgres:migrations",
        "//storage/tables:installation_row",
        "//storage/tables:lost_number_rows",
        "//storage/tables:quota_rows",
        "//storage/tables:version_row",
        "@deps//:absl",
    ],
)

cc_library(
    name = "estimate",
    srcs = ["estimate.cc"],
    hdrs = ["estimate.h"],
    deps = [
        ":new_version",
        "//base:thread",
        "//core:algorithm",
        "//core:signer",
        "@deps//:absl",
    ],
)

cc_library(
    name = "generation_queue",
    srcs = ["generation_queue.cc"],
    hdrs = ["generation_queue.h"],
    deps = [
        ":estimate",
        ":generator",
        "//base:thread",
        "//storage/custody",
        "//storage/postgres:migrations",
        "//storage/rules:generation_order",
        "//storage/tables:generation_rows",
    ],
)

cc_library(
    name = "prober",
    srcs = ["prober.cc"],
    hdrs = ["prober.h"],
    deps = [
        "//base:instant",
        "//base:thread",
        "//storage/custody",
        "//storage/tables:installation_row",
        "@deps//:absl",
    ],
)
