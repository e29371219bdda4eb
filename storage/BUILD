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

# No type in these headers gives out a Secret or a Signer.
cc_library(
    name = "store",
    hdrs = [
        "audit.h",
        "catalog.h",
        "key_info.h",
        "key_store.h",
        "ledger.h",
        "maintenance.h",
        "observer.h",
        "options.h",
        "spent_leaf.h",
        "store.h",
    ],
    visibility = USERS,
    deps = ["//core:algorithm"],
)
