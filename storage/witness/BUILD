# The store that hands out each leaf once: a folder or a second PostgreSQL, and the TPM that may anchor it.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "witness",
    deps = [
        "//base:crypto",
        "//base:file",
        "//base:instant",
        "//base:lock_wait",
        "//base:thread",
        "//base:wakeup",
        "//core:mutex",
        "//storage/postgres",
        "//storage/rules",
        "//storage/types",
        "@deps//:absl",
    ],
)

cc_test(
    name = "witness_test",
    size = "small",
    srcs = ["witness_files_test.cc"],
    deps = [
        ":witness",
        "@deps//:gtest_main",
    ],
)
