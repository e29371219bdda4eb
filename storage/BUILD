# The way into storage, which alone picks leaves and holds secrets, and the operator's commands.
# No type in the headers that the service sees gives out a Secret or a Signer.

package(default_visibility = [
    "//bench:__subpackages__",
    "//service:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "store",
    srcs = ["store.cc"],
    hdrs = ["store.h"],
    deps = [
        "//storage/acts:approvals",
        "//storage/acts:event_audit",
        "//storage/acts:event_writer",
        "//storage/custody",
        "//storage/custody:other_databases",
        "//storage/keys:generation_queue",
        "//storage/keys:key_manager",
        "//storage/keys:prober",
        "//storage/keys:sweeper",
        "//storage/ledger",
        "//storage/ledger:audit",
        "//storage/types:catalog",
        "//storage/types:observer",
        "//storage/types:options",
    ],
)

cc_library(
    name = "maintenance",
    srcs = [
        "check.cc",
        "maintenance.cc",
        "prune.cc",
        "reseed.cc",
    ],
    hdrs = ["maintenance.h"],
    deps = [
        "//base:instant",
        "//storage/acts:act",
        "//storage/acts:event_writer",
        "//storage/custody",
        "//storage/custody:installation",
        "//storage/custody:locked_version",
        "//storage/custody:lost_versions",
        "//storage/custody:other_databases",
        "//storage/postgres:conninfo",
        "//storage/postgres:migrations",
        "//storage/records:own_key_rows",
        "//storage/records:range_rows",
        "//storage/rules:anchor_moves",
        "//storage/rules:mark_moves",
        "//storage/tables:installation_row",
        "//storage/tables:ledger_rows",
        "//storage/tables:lost_number_rows",
        "//storage/tables:settings_row",
        "//storage/tables:tree_rows",
        "//storage/tables:wrapped_secrets",
        "//storage/types:observer",
        "//storage/types:options",
        "@deps//:absl",
    ],
)
