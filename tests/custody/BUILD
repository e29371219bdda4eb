# Faults on real PostgreSQL servers and daemons, judged by the oracle. install-tools installs what
# the targets tagged "tools" need.

package(default_testonly = True)

QUICK_BUILD = [
    "-O0",
    "-U_FORTIFY_SOURCE",
]

cc_library(
    name = "expectations",
    hdrs = ["expectations.h"],
    deps = [
        "//core:status",
        "@deps//:gtest",
    ],
)

cc_library(
    name = "fixture",
    srcs = [
        "custody_fixture.cc",
        "load.cc",
    ],
    hdrs = [
        "custody_fixture.h",
        "load.h",
    ],
    copts = QUICK_BUILD,
    data = ["//service:leafkeepd"],
    deps = [
        ":expectations",
        "//client:grpc_status",
        "//tests/harness:client",
        "//tests/harness:system",
    ],
)

cc_test(
    name = "faults_test",
    size = "large",
    srcs = [
        "crash_test.cc",
        "damage_test.cc",
        "generation_test.cc",
        "lifecycle_test.cc",
        "protocol_test.cc",
        "rollback_test.cc",
        "startup_test.cc",
        "witness_test.cc",
    ],
    shard_count = 3,
    deps = [
        ":fixture",
        "//tests/harness:system",
        "@deps//:gtest_main",
    ],
)

cc_test(
    name = "edges_test",
    size = "large",
    srcs = [
        "grant_test.cc",
        "import_test.cc",
        "loss_test.cc",
        "prepared_test.cc",
        "reseed_test.cc",
        "settings_test.cc",
        "waste_test.cc",
    ],
    shard_count = 2,
    deps = [
        ":fixture",
        "//base:lock_wait",
        "//storage/postgres",
        "//storage/rules",
        "//storage/witness",
        "//tests/harness:client",
        "//tests/harness:system",
        "@deps//:gtest_main",
    ],
)

cc_test(
    name = "stamps_test",
    size = "large",
    srcs = [
        "copies_test.cc",
        "stamps_test.cc",
    ],
    shard_count = 2,
    deps = [
        ":fixture",
        "//tests/harness:system",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)

# It has no shards, since each copy of a saved witness on this machine has the same shadows.
cc_test(
    name = "upgrade_test",
    size = "large",
    srcs = ["upgrade_test.cc"],
    data = glob(["schema_1/**"]) + [":schema_5"],
    deps = [
        ":fixture",
        "//tests/harness:authority",
        "@deps//:gtest_main",
    ],
)

filegroup(
    name = "schema_5",
    srcs = glob(["schema_5/**"]),
    visibility = ["//tests/sites:__pkg__"],
)

cc_test(
    name = "sickness_test",
    size = "large",
    srcs = [
        "isolation_test.cc",
        "sickness_test.cc",
    ],
    copts = QUICK_BUILD,
    deps = [
        ":fixture",
        "//base:file",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)

cc_test(
    name = "release_test",
    srcs = ["release_test.cc"],
    tags = ["manual"],
    deps = [
        ":fixture",
        "//tests/harness:client",
        "//tests/harness:system",
        "@deps//:gtest_main",
    ],
)

cc_test(
    name = "chaos_test",
    size = "large",
    srcs = ["chaos_test.cc"],
    deps = [
        ":fixture",
        "//tests/harness:system",
        "@deps//:absl",
    ],
)

# Also for --config=tsan.
cc_test(
    name = "store_test",
    srcs = [
        "faulty_algorithm.cc",
        "faulty_algorithm.h",
        "store_test.cc",
    ],
    deps = [
        ":expectations",
        "//core:algorithm",
        "//core:signer",
        "//storage:store",
        "//storage/maintenance",
        "//storage/tables",
        "//tests/harness:oracle",
        "//tests/harness:system",
        "@deps//:gtest_main",
    ],
)

cc_test(
    name = "tall_test",
    size = "large",
    srcs = ["tall_test.cc"],
    tags = [
        "manual",
        "slow",
    ],
    deps = [
        ":fixture",
        "@deps//:gtest_main",
    ],
)

cc_test(
    name = "tools_test",
    srcs = [
        "token_test.cc",
        "tools_test.cc",
    ],
    copts = QUICK_BUILD,
    data = [":token_shim.so"],
    tags = [
        "manual",
        "tools",
    ],
    deps = [
        ":fixture",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)

cc_binary(
    name = "scale",
    srcs = ["scale.cc"],
    copts = QUICK_BUILD,
    tags = ["manual"],
    deps = [
        ":fixture",
        "//storage:store",
        "//tests/harness:system",
        "@deps//:absl",
    ],
)

cc_binary(
    name = "token_shim.so",
    srcs = ["token_shim.cc"],
    linkopts = ["-ldl"],
    linkshared = True,
    tags = ["manual"],
    deps = ["@deps//:p11_kit"],
)
