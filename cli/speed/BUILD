# `leafkeep speed`, which times an algorithm on throw-away keys.
# It is a package of its own because it alone in the command line may hold a Signer.

load("//tools:package.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "speed",
    srcs = ["speed.cc"],
    hdrs = ["speed.h"],
    deps = [
        "//cli/shell",
        "//core:signer",
    ],
)
