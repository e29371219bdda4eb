# Who a caller is, what it may do, and whether there is room for its call.
# All of it is decided before a call can cost a leaf.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "access",
    deps = [
        "//base:armor",
        "//base:certificate",
        "//base:condition",
        "//base:crypto",
        "//base:openssl",
        "//core:bytes",
        "//core:mutex",
        "//core:status",
        "//proto:labels",
        "//proto:limits",
        "//storage/types",
        "@deps//:absl",
        "@deps//:crypto",
        "@deps//:grpc",
        "@deps//:ssl",
    ],
)

cc_test(
    name = "access_test",
    size = "small",
    srcs = [
        "admission_test.cc",
        "policy_test.cc",
    ],
    deps = [
        ":access",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)
