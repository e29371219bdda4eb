# `leafkeepd setup`: a private CA, certificates, a policy and both sides' settings, in one folder.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "authority",
    srcs = ["authority.cc"],
    hdrs = ["authority.h"],
    deps = [
        "//base:crypto",
        "//core:secret",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "folder",
    srcs = ["folder.cc"],
    hdrs = ["folder.h"],
    deps = [
        "//base:file",
        "//core:secret",
        "@deps//:absl",
    ],
)

cc_library(
    name = "setup",
    srcs = ["setup.cc"],
    hdrs = ["setup.h"],
    deps = [
        ":authority",
        ":folder",
        "//base:address",
        "//base:armor",
        "//base:certificate",
        "//base:file",
        "//base:settings_file",
        "//core:status",
        "@deps//:absl",
    ],
)
