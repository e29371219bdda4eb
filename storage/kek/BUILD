# Key-encryption keys, in a file or a PKCS#11 token, which wrap every stored secret.
# The only package that links p11-kit.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "kek",
    deps = [
        "//base:armor",
        "//base:condition",
        "//base:crypto",
        "//base:file",
        "//base:instant",
        "//base:lock_wait",
        "//base:thread",
        "//core:bytes",
        "//core:mutex",
        "//core:secret",
        "//core:status",
        "//storage/postgres",
        "//storage/types",
        "@deps//:absl",
        "@deps//:crypto",
        "@deps//:p11_kit",
    ],
)

cc_test(
    name = "kek_test",
    size = "small",
    srcs = ["kek_ring_test.cc"],
    deps = [
        ":kek",
        "//base:file",
        "@deps//:gtest_main",
    ],
)
