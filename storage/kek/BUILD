# Key-encryption keys, in a file or a PKCS#11 token, which wrap every stored secret.
# The only package that links p11-kit.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "kek",
    srcs = [
        "file_kek.cc",
        "token_kek.cc",
    ],
    hdrs = ["kek.h"],
    deps = [
        "//base:armor",
        "//base:crypto",
        "//base:file",
        "//core:mutex",
        "//core:secret",
        "@deps//:absl",
        "@deps//:crypto",
        "@deps//:p11_kit",
    ],
)

cc_library(
    name = "kek_ring",
    srcs = ["kek_ring.cc"],
    hdrs = ["kek_ring.h"],
    deps = [
        ":kek",
        "//base:crypto",
    ],
)

cc_test(
    name = "kek_test",
    size = "small",
    srcs = ["kek_ring_test.cc"],
    deps = [
        ":kek_ring",
        "//base:file",
        "@deps//:gtest_main",
    ],
)
