# A key's life: creating, importing and generating it, its successors, and its end.
# The sweep, which finds what a crash, a restore or another replica has changed, is here too.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "keys",
    deps = [
        "//base:instant",
        "//base:lock_wait",
        "//base:thread",
        "//core:secret",
        "//proto:request_id",
        "//storage/custody",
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
    hdrs = [
        "key_manager.h",
        "new_key.h",
    ],
    visibility = [
        "//service:__subpackages__",
        "//storage:__subpackages__",
    ],
    deps = [
        ":keys",
        "//core:secret",
        "//storage/events",
        "//storage/types",
        "@deps//:absl",
    ],
)

cc_test(
    name = "keys_test",
    size = "small",
    srcs = ["generation_order_test.cc"],
    deps = [
        ":keys",
        "@deps//:gtest_main",
    ],
)
