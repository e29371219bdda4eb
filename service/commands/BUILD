# The commands of leafkeepd.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "commands",
    visibility = ["//service:__pkg__"],
    deps = [
        "//base:address",
        "//base:armor",
        "//base:certificate",
        "//base:crypto",
        "//base:file",
        "//base:hide_memory",
        "//base:openssl",
        "//base/command",
        "//companions",
        "//core:secret",
        "//core/schemes:registry",
        "//formats:keys",
        "//service",
        "//service/access",
        "//service/dev",
        "//service/telemetry",
        "//storage/maintenance:api",
        "//storage/sites:api",
        "//storage/types",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)
