# Plumbing that several layers share: files, text, threads, addresses and conventional cryptography.
# Nothing here knows of keys or leaves.

package(default_visibility = [
    "//base:__subpackages__",
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//client:__subpackages__",
    "//companions:__pkg__",
    "//formats:__subpackages__",
    "//service:__subpackages__",
    "//storage:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "address",
    srcs = ["address.cc"],
    hdrs = ["address.h"],
    deps = [
        "//core:status",
        "@deps//:absl",
    ],
)

cc_library(
    name = "armor",
    srcs = ["armor.cc"],
    hdrs = ["armor.h"],
    deps = [
        "//core:bytes",
        "//core:secret",
        "@deps//:absl",
        "@deps//:crypto",
        "@deps//:iconv",
        "@deps//:sodium",
    ],
)

cc_library(
    name = "certificate",
    srcs = ["certificate.cc"],
    hdrs = ["certificate.h"],
    deps = [
        ":openssl",
        "//core:bytes",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "crypto",
    srcs = ["crypto.cc"],
    hdrs = ["crypto.h"],
    deps = [
        "//core:bytes",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "condition",
    hdrs = ["condition.h"],
    deps = [
        ":instant",
        "//core:mutex",
    ],
)

cc_library(
    name = "days",
    hdrs = ["days.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "file",
    srcs = ["file.cc"],
    hdrs = ["file.h"],
    deps = [
        ":crypto",
        "//core:secret",
        "@deps//:absl",
    ],
)

cc_library(
    name = "hide_memory",
    hdrs = ["hide_memory.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "thread",
    srcs = ["thread.cc"],
    hdrs = ["thread.h"],
    linkopts = ["-pthread"],
    deps = [
        ":cpu_quota",
        "//core:status",
    ],
)

cc_library(
    name = "version",
    hdrs = ["version.h"],
)

cc_library(
    name = "wakeup",
    hdrs = ["wakeup.h"],
    deps = [
        ":condition",
        "//core:mutex",
        "@deps//:absl",
    ],
)

cc_library(
    name = "worker_pool",
    srcs = ["worker_pool.cc"],
    hdrs = ["worker_pool.h"],
    deps = [
        ":condition",
        ":thread",
        "//core:mutex",
        "@deps//:absl",
    ],
)

# It changes the whole process, so only programs link it.
cc_library(
    name = "keep_openssl",
    srcs = ["keep_openssl.cc"],
    visibility = [
        "//cli:__pkg__",
        "//service:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = ["@deps//:crypto"],
    alwayslink = True,
)

cc_library(
    name = "instant",
    hdrs = ["instant.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "lock_wait",
    srcs = ["lock_wait.cc"],
    hdrs = ["lock_wait.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "cpu_quota",
    srcs = ["cpu_quota.cc"],
    hdrs = ["cpu_quota.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "bearer_token",
    srcs = ["bearer_token.cc"],
    hdrs = ["bearer_token.h"],
    deps = [
        ":armor",
        ":file",
        "//core:bytes",
        "//core:status",
        "@deps//:absl",
    ],
)

cc_test(
    name = "base_test",
    size = "small",
    srcs = [
        "address_test.cc",
        "armor_test.cc",
        "cpu_quota_test.cc",
        "file_test.cc",
    ],
    deps = [
        ":address",
        ":armor",
        ":cpu_quota",
        ":file",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)

cc_library(
    name = "openssl",
    hdrs = ["openssl.h"],
    deps = [
        "//core:secret",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)
