# OIDC bearer tokens: their issuers' keys, and the check that turns a token into a caller.
# Keys are fetched in the background, so a call never waits for an issuer.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "discovery",
    srcs = ["discovery.cc"],
    hdrs = ["discovery.h"],
    deps = [
        "//base:bearer_token",
        "//core:bytes",
        "//service/access:policy",
        "@deps//:absl",
        "@deps//:crypto",
        "@deps//:curl",
    ],
)

cc_library(
    name = "issuers",
    srcs = ["issuers.cc"],
    hdrs = ["issuers.h"],
    deps = [
        ":key_source",
        "//base:crypto",
        "//base:instant",
        "//core:mutex",
        "@deps//:absl",
    ],
)

cc_library(
    name = "key_set",
    srcs = ["key_set.cc"],
    hdrs = ["key_set.h"],
    deps = [
        "//base:armor",
        "//core:bytes",
        "//service/access:caller",
        "//service/access:claims",
        "//service/access:policy",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "key_source",
    srcs = ["key_source.cc"],
    hdrs = ["key_source.h"],
    deps = [
        ":discovery",
        ":key_set",
        "//base:file",
        "//base:thread",
        "//base:wakeup",
        "//core:mutex",
    ],
)
