# Handing a range of a key's leaves to another installation, by files alone.
# It is the only way in which a secret leaves storage, sealed, and no RPC reaches it.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "package",
    srcs = ["package.cc"],
    hdrs = ["package.h"],
    visibility = above() + ["//service:__subpackages__"],
    deps = [
        "//base:armor",
        "//base:crypto",
        "//storage/types:key_info",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "sealing",
    srcs = ["sealing.cc"],
    hdrs = ["sealing.h"],
    deps = [
        ":package",
        "//core:secret",
        "//storage/kek",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "sites",
    srcs = [
        "hand_over.cc",
        "receive.cc",
    ],
    hdrs = ["sites.h"],
    visibility = above() + ["//service:__subpackages__"],
    deps = [
        ":package",
        ":sealing",
        "//storage/acts:act",
        "//storage/custody:installation",
        "//storage/custody:other_databases",
        "//storage/keys:generator",
        "//storage/keys:key_manager",
        "//storage/keys:new_version",
        "//storage/records:own_key_rows",
        "//storage/records:range_rows",
        "//storage/rules:range_moves",
        "//storage/tables:settings_row",
        "//storage/types:observer",
        "//storage/types:options",
        "@deps//:absl",
    ],
)
