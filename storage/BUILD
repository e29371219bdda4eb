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

cc_library(
    name = "mark_file",
    srcs = ["mark_file.cc"],
    hdrs = [
        "mark.h",
        "mark_file.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":crypto",
        ":key_info",
    ],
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
        "postgres_witness.cc",
    ],
    hdrs = ["witness.h"],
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
        "ledger.cc",
        "ledger_rows.cc",
        "ledger_rows.h",
        "maintenance.cc",
        "new_version.cc",
        "new_version.h",
        "reconcile.cc",
        "reconcile.h",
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
