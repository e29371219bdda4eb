# The custody state machine: every change to a mark, and every decision from a row and its mark.
# It is pure: no store, clock or secret. //tests/model searches it.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "rules",
    apart = [
        "import_range.cc",
        "mark_moves.cc",
        "pairing.cc",
        "range_moves.cc",
        "shadow_moves.cc",
    ],
    deps = [
        "//base:crypto",
        "//core:algorithm",
        "//core:bytes",
        "//storage/types",
        "@deps//:absl",
    ],
)

cc_test(
    name = "rules_test",
    size = "small",
    srcs = ["key_rules_test.cc"],
    deps = [
        ":rules",
        "@deps//:gtest_main",
    ],
)

# For the tests that edit a rule out.
exports_files(
    glob(["*.cc"]),
    visibility = ["//tests/model:__pkg__"],
)
