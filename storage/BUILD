USERS = [
    "//bench:__subpackages__",
    "//service:__subpackages__",
    "//tests:__subpackages__",
]

cc_library(
    name = "worker_pool",
    srcs = ["//base:worker_pool.cc"],
    hdrs = ["//base:worker_pool.h"],
    visibility = USERS,
    deps = ["@deps//:absl"],
)

cc_library(
    name = "key_info",
    srcs = ["types/key_info.cc"],
    hdrs = ["types/key_info.h"],
    deps = ["//core:algorithm"],
)

cc_library(
    name = "crypto",
    srcs = ["//base:crypto.cc"],
    hdrs = [
        "tables/tagger.h",
        "//base:crypto.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//core:secret",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "file",
    srcs = ["//base:file.cc"],
    hdrs = ["//base:file.h"],
    deps = [":crypto"],
)

cc_library(
    name = "postgres",
    srcs = [
        "postgres/connection.cc",
        "postgres/migrations.cc",
        "postgres/pool.cc",
        "postgres/sql.cc",
    ],
    hdrs = [
        "postgres/connection.h",
        "postgres/migrations.h",
        "postgres/pool.h",
        "postgres/sql.h",
    ],
    deps = [
        "//core:bytes",
        "//storage/schema",
        "@deps//:libpq",
    ],
)

# The custody state machine. It is pure: no store, clock or secret.
RULES = [
    "breaker",
    "import_range",
    "mark_moves",
    "pairing",
    "standing",
    "version_numbers",
]

cc_library(
    name = "rules",
    srcs = ["rules/" + name + ".cc" for name in RULES],
    hdrs = ["rules/" + name + ".h" for name in RULES] + ["rules/mark.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":crypto",
        ":key_info",
    ],
)

# For the tests that take a rule out.
exports_files(
    ["rules/" + name + ".cc" for name in RULES],
    visibility = ["//tests/model:__pkg__"],
)

cc_test(
    name = "rules_test",
    size = "small",
    srcs = [
        "rules/breaker_test.cc",
        "rules/mark_moves_test.cc",
        "witness/witness_files_test.cc",
    ],
    deps = [
        ":mark_file",
        "@deps//:gtest_main",
    ],
)

cc_library(
    name = "mark_file",
    srcs = [
        "witness/mark_file.cc",
        "witness/witness_files.cc",
    ],
    hdrs = [
        "witness/mark_file.h",
        "witness/witness_files.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [":rules"],
)

cc_library(
    name = "tree_record",
    srcs = ["trees/tree_record.cc"],
    hdrs = ["trees/tree_record.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":crypto",
        "//core:signer",
    ],
)

cc_library(
    name = "witness",
    srcs = [
        "witness/file_witness.cc",
        "witness/number_rows.cc",
        "witness/postgres_witness.cc",
        "witness/witness.cc",
    ],
    hdrs = [
        "witness/number_rows.h",
        "witness/witness.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":file",
        ":mark_file",
        ":postgres",
    ],
)

cc_library(
    name = "keyring",
    srcs = [
        "kek/file_kek.cc",
        "kek/kek.h",
        "kek/kek_ring.cc",
        "kek/token_kek.cc",
    ],
    hdrs = ["kek/kek_ring.h"],
    deps = [
        ":file",
        "//core:text",
        "@deps//:crypto",
        "@deps//:p11_kit",
    ],
)

# No type in its public headers gives out a Secret or a Signer.
cc_library(
    name = "store",
    srcs = [
        "custody/custody.cc",
        "custody/custody.h",
        "custody/installation.cc",
        "custody/installation.h",
        "custody/key_report.cc",
        "custody/key_report.h",
        "custody/leaf_memory.h",
        "custody/locked_version.cc",
        "custody/locked_version.h",
        "custody/lost_versions.cc",
        "custody/lost_versions.h",
        "custody/version_cache.cc",
        "custody/version_cache.h",
        "keys/generator.cc",
        "keys/generator.h",
        "keys/key_manager_create.cc",
        "keys/key_manager_lifecycle.cc",
        "keys/key_manager_read.cc",
        "keys/new_version.cc",
        "keys/new_version.h",
        "keys/succession.cc",
        "keys/succession.h",
        "keys/sweeper.cc",
        "keys/sweeper.h",
        "ledger/audit.cc",
        "ledger/batch.cc",
        "ledger/batch.h",
        "ledger/claim.cc",
        "ledger/ledger.cc",
        "ledger/spent_leaf.cc",
        "ledger/spent_leaf_state.h",
        "maintenance.cc",
        "prune.cc",
        "reseed.cc",
        "store.cc",
        "tables/ledger_rows.cc",
        "tables/ledger_rows.h",
        "tables/open_version.cc",
        "tables/open_version.h",
        "tables/settings_row.cc",
        "tables/settings_row.h",
        "tables/version_row.cc",
        "tables/version_row.h",
        "tables/wrapped_secrets.cc",
        "tables/wrapped_secrets.h",
        "trees/tree_builder.cc",
        "trees/tree_builder.h",
        "trees/tree_cache.cc",
        "trees/tree_cache.h",
        "trees/tree_table.cc",
        "trees/tree_table.h",
        "types/catalog.cc",
        "//base:wakeup.h",
    ],
    hdrs = [
        "keys/key_manager.h",
        "ledger/audit.h",
        "ledger/ledger.h",
        "ledger/spent_leaf.h",
        "maintenance.h",
        "store.h",
        "types/catalog.h",
        "types/observer.h",
        "types/options.h",
    ],
    visibility = USERS,
    deps = [
        ":key_info",
        ":keyring",
        ":postgres",
        ":tree_record",
        ":witness",
        ":worker_pool",
        "//core:framing",
        "//core:signer",
    ],
)
