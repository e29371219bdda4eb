# leafkeepd, and the daemon that puts the parts together.
# It follows its certificates and policy as their files change.

load("//tools:package.bzl", "above", "joined_library")

joined_library(
    name = "service",
    visibility = above(),
    deps = [
        "//base:address",
        "//base:file",
        "//base:instant",
        "//base:thread",
        "//base:version",
        "//base:wakeup",
        "//companions",
        "//companions:self_test",
        "//core:status",
        "//core/schemes:registry",
        "//core/schemes:self_test",
        "//service/access",
        "//service/http",
        "//service/rpc",
        "//service/telemetry",
        "//service/tokens",
        "//storage:store",
        "//storage/types",
        "@deps//:absl",
        "@deps//:absl_log",
    ],
)

cc_binary(
    name = "leafkeepd",
    visibility = ["//visibility:public"],
    deps = [
        "//base:keep_openssl",
        "//service/commands",
        "@deps//:jemalloc",
    ],
)
