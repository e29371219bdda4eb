# Who a caller is, what it may do, and whether there is room for its call.
# All of it is decided before a call can cost a leaf.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "admission",
    srcs = ["admission.cc"],
    hdrs = ["admission.h"],
    deps = [
        "//core:mutex",
        "//core:status",
        "@deps//:absl",
    ],
)

cc_library(
    name = "methods",
    hdrs = ["methods.h"],
    deps = [
        ":admission",
        ":policy",
    ],
)

cc_library(
    name = "policy",
    srcs = [
        "policy.cc",
        "policy_file.cc",
    ],
    hdrs = ["policy.h"],
    deps = [
        ":caller",
        ":claims",
        ":name_index",
        "//base:armor",
        "//core:bytes",
        "//storage/types:approval",
        "//storage/types:key_info",
        "@deps//:absl",
    ],
)

cc_library(
    name = "tls",
    srcs = ["tls.cc"],
    hdrs = ["tls.h"],
    deps = [
        ":caller",
        "//base:armor",
        "//base:certificate",
        "//core:status",
        "@deps//:absl",
        "@deps//:crypto",
        "@deps//:grpc",
        "@deps//:ssl",
    ],
)

cc_library(
    name = "name_index",
    hdrs = ["name_index.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "caller",
    hdrs = ["caller.h"],
    deps = [],
)

cc_library(
    name = "claims",
    srcs = ["claims.cc"],
    hdrs = ["claims.h"],
    deps = [":caller"],
)

cc_test(
    name = "access_test",
    size = "small",
    srcs = [
        "admission_test.cc",
        "policy_test.cc",
    ],
    deps = [
        ":admission",
        ":policy",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)
