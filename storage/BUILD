USERS = [
    "//bench:__subpackages__",
    "//service:__subpackages__",
    "//tests:__subpackages__",
]

cc_library(
    name = "worker_pool",
    srcs = ["worker_pool.cc"],
    hdrs = ["worker_pool.h"],
    visibility = USERS,
    deps = ["@deps//:absl"],
)

cc_library(
    name = "key_info",
    srcs = ["key_info.cc"],
    hdrs = ["key_info.h"],
    deps = ["//core:algorithm"],
)

cc_library(
    name = "crypto",
    srcs = ["crypto.cc"],
    hdrs = [
        "crypto.h",
        "tagger.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//core:secret",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "file",
    srcs = ["file.cc"],
    hdrs = ["file.h"],
    deps = [":crypto"],
)

cc_library(
    name = "postgres",
    srcs = [
        "connection.cc",
        "migrations.cc",
        "postgres.cc",
        "sql.cc",
    ],
    hdrs = [
        "connection.h",
        "migrations.h",
        "postgres.h",
        "sql.h",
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
    srcs = [name + ".cc" for name in RULES],
    hdrs = [name + ".h" for name in RULES] + ["mark.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":crypto",
        ":key_info",
    ],
)

# For the tests that take a rule out.
exports_files(
    [name + ".cc" for name in RULES],
    visibility = ["//tests/model:__pkg__"],
)

cc_test(
    name = "rules_test",
    size = "small",
    srcs = [
        "breaker_test.cc",
        "mark_moves_test.cc",
        "witness_files_test.cc",
    ],
    deps = [
        ":mark_file",
        "@deps//:gtest_main",
    ],
)

cc_library(
    name = "mark_file",
    srcs = [
        "mark_file.cc",
        "witness_files.cc",
    ],
    hdrs = [
        "mark_file.h",
        "witness_files.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [":rules"],
)

cc_library(
    name = "tree_record",
    srcs = ["tree_record.cc"],
    hdrs = ["tree_record.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":crypto",
        "//core:signer",
    ],
)

cc_library(
    name = "witness",
    srcs = [
        "file_witness.cc",
        "number_rows.cc",
        "postgres_witness.cc",
        "witness.cc",
    ],
    hdrs = [
        "number_rows.h",
        "witness.h",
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
        "file_kek.cc",
        "kek.h",
        "keyring.cc",
        "token_kek.cc",
    ],
    hdrs = ["keyring.h"],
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
        "audit.cc",
        "backend.cc",
        "backend.h",
        "batch.cc",
        "batch.h",
        "catalog.cc",
        "claim.cc",
        "generator.cc",
        "generator.h",
        "installation.cc",
        "installation.h",
        "key.cc",
        "key.h",
        "key_cache.cc",
        "key_cache.h",
        "key_report.cc",
        "key_report.h",
        "key_settings.cc",
        "key_settings.h",
        "key_store_create.cc",
        "key_store_lifecycle.cc",
        "key_store_read.cc",
        "leaf_memory.h",
        "ledger.cc",
        "ledger_rows.cc",
        "ledger_rows.h",
        "lost_versions.cc",
        "lost_versions.h",
        "maintenance.cc",
        "new_version.cc",
        "new_version.h",
        "prune.cc",
        "reconcile.cc",
        "reconcile.h",
        "reseed.cc",
        "spent_leaf.cc",
        "spent_leaf_state.h",
        "store.cc",
        "stored_key.cc",
        "stored_key.h",
        "succession.cc",
        "succession.h",
        "sweeper.cc",
        "sweeper.h",
        "tree_builder.cc",
        "tree_builder.h",
        "tree_cache.cc",
        "tree_cache.h",
        "tree_table.cc",
        "tree_table.h",
        "version_row.cc",
        "version_row.h",
        "wakeup.h",
    ],
    hdrs = [
        "audit.h",
        "catalog.h",
        "key_store.h",
        "ledger.h",
        "maintenance.h",
        "observer.h",
        "options.h",
        "spent_leaf.h",
        "store.h",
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
