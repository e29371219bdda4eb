# The custody state machine: every change to a mark, and every decision from a row and its mark.
# It is pure: no store, clock or secret. //tests/model searches it.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "breaker",
    srcs = ["breaker.cc"],
    hdrs = ["breaker.h"],
    deps = ["//core:status"],
)

cc_library(
    name = "import_range",
    srcs = ["import_range.cc"],
    hdrs = ["import_range.h"],
    deps = ["//core:algorithm"],
)

cc_library(
    name = "mark_moves",
    srcs = [
        "mark_moves.cc",
        "standing.cc",
    ],
    hdrs = [
        "mark.h",
        "mark_moves.h",
        "standing.h",
    ],
    deps = [
        "//base:crypto",
        "//storage/types:key_info",
    ],
)

cc_library(
    name = "pairing",
    srcs = ["pairing.cc"],
    hdrs = ["pairing.h"],
    deps = ["//core:bytes"],
)

cc_library(
    name = "version_numbers",
    srcs = ["version_numbers.cc"],
    hdrs = ["version_numbers.h"],
    deps = [":mark_moves"],
)

# For the tests that take a rule out.
exports_files(
    [
        "approval_moves.cc",
        "import_range.cc",
        "mark_moves.cc",
        "pairing.cc",
        "range_moves.cc",
        "shadow_moves.cc",
    ],
    visibility = ["//tests/model:__pkg__"],
)

cc_library(
    name = "generation_order",
    hdrs = ["generation_order.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "approval_moves",
    srcs = ["approval_moves.cc"],
    hdrs = ["approval_moves.h"],
    deps = ["//storage/types:approval"],
)

cc_library(
    name = "range_moves",
    srcs = ["range_moves.cc"],
    hdrs = ["range_moves.h"],
    deps = [":mark_moves"],
)

cc_library(
    name = "anchor_moves",
    hdrs = ["anchor_moves.h"],
    deps = [":mark_moves"],
)

cc_library(
    name = "shadow_moves",
    srcs = ["shadow_moves.cc"],
    hdrs = ["shadow_moves.h"],
    deps = [":mark_moves"],
)

cc_test(
    name = "rules_test",
    size = "small",
    srcs = [
        "approval_moves_test.cc",
        "breaker_test.cc",
        "generation_order_test.cc",
        "mark_moves_test.cc",
    ],
    deps = [
        ":approval_moves",
        ":breaker",
        ":generation_order",
        ":import_range",
        ":mark_moves",
        "@deps//:gtest_main",
    ],
)
