# Operation, which alone changes the stores, and the caches that it keeps in step.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "custody",
    apart = ["operation.cc"],
    deps = [
        "//base:instant",
        "//base:wakeup",
        "//core:mutex",
        "//core:status",
        "//proto:approval_id",
        "//proto:limits",
        "//storage/approvals",
        "//storage/events",
        "//storage/kek",
        "//storage/postgres",
        "//storage/rules",
        "//storage/tables",
        "//storage/trees",
        "//storage/types",
        "//storage/witness",
        "@deps//:absl",
    ],
)

# What the service may see.
cc_library(
    name = "api",
    hdrs = ["approvals.h"],
    visibility = [
        "//service:__subpackages__",
        "//storage:__subpackages__",
    ],
    deps = [
        ":custody",
        "//storage/approvals",
    ],
)

# For the tests that edit a rule out.
exports_files(
    glob(["*.cc"]),
    visibility = ["//tests/model:__pkg__"],
)
