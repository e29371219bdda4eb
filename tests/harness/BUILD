# What end-to-end tests share. Only :client needs gRPC.
# It starts PostgreSQL servers, daemons and proxies, none of which outlives the test.

package(
    default_testonly = True,
    default_visibility = ["//:__subpackages__"],
)

QUICK_BUILD = [
    "-O0",
    "-U_FORTIFY_SOURCE",
]

SYSTEM = [
    "daemon",
    "files",
    "gates",
    "postgres",
    "process",
    "proxy",
    "sockets",
]

cc_library(
    name = "system",
    srcs = [name + ".cc" for name in SYSTEM],
    hdrs = [name + ".h" for name in SYSTEM],
    copts = QUICK_BUILD,
    linkopts = ["-pthread"],
    deps = [
        "//base:worker_pool",
        "//core:status",
        "@deps//:absl",
        "@deps//:libpq",
    ],
)

cc_library(
    name = "oracle",
    srcs = ["oracle.cc"],
    hdrs = ["oracle.h"],
    deps = [
        ":system",
        "//core:algorithm",
        "//core/schemes:registry",
        "@deps//:absl",
    ],
)

cc_library(
    name = "client",
    srcs = [
        "client.cc",
        "old_signer.cc",
    ],
    hdrs = [
        "client.h",
        "old_signer.h",
    ],
    copts = QUICK_BUILD,
    deps = [
        ":oracle",
        ":system",
        "//base:keep_openssl",
        "//client:grpc_status",
        "//core:framing",
        "//core:signer",
        "//proto:messages",
        "//proto:services",
        "@deps//:absl",
        "@deps//:grpc",
        "@deps//:protobuf",
    ],
)

cc_library(
    name = "authority",
    hdrs = ["authority.h"],
    deps = [
        ":client",
        ":system",
        "@deps//:absl",
    ],
)

cc_test(
    name = "harness_test",
    size = "small",
    srcs = ["harness_test.cc"],
    deps = [
        ":system",
        "@deps//:gtest_main",
    ],
)

cc_library(
    name = "sample_version",
    hdrs = ["sample_version.h"],
    visibility = ["//storage:__subpackages__"],
    deps = [
        "//core/schemes:registry",
        "//storage/tables",
    ],
)

cc_binary(
    name = "shifted_clock.so",
    srcs = ["shifted_clock.cc"],
    linkshared = True,
)
