# Requests for approval: what they are, their pure rules and their tables.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "approvals",
    apart = ["approval_moves.cc"],
    deps = [
        "//base:crypto",
        "//proto:labels",
        "//storage/events",
        "//storage/types",
        "@deps//:absl",
    ],
)

# What the service may see.
cc_library(
    name = "api",
    hdrs = ["approval.h"],
    visibility = [
        "//service:__subpackages__",
        "//storage:__subpackages__",
    ],
    deps = [
        ":approvals",
        "//base:crypto",
        "//proto:labels",
        "//storage/events",
        "//storage/types",
        "@deps//:absl",
    ],
)

cc_test(
    name = "approvals_test",
    size = "small",
    srcs = ["approval_moves_test.cc"],
    deps = [
        ":approvals",
        "@deps//:gtest_main",
    ],
)

# For the tests that edit a rule out.
exports_files(
    glob(["*.cc"]),
    visibility = ["//tests/model:__pkg__"],
)
