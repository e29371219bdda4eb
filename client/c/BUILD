# The verifier for C, and through it for other languages: a shared library that needs only libc.

load("//client/plugin:plugin.bzl", "plugin")

cc_library(
    name = "verifier",
    srcs = ["verifier.cc"],
    hdrs = ["verifier.h"],
    deps = ["//core:verifier"],
)

plugin(
    name = "libleafkeep-verifier-c.so.1",
    entry_points = [
        "leafkeep_verify",
        "leafkeep_verifier_start",
        "leafkeep_verifier_update",
        "leafkeep_verifier_finish",
    ],
    library = ":verifier",
)

exports_files(
    ["verifier.h"],
    visibility = ["//deploy:__pkg__"],
)
