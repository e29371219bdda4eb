# ECDSA, Ed25519 and ML-DSA: the keys that go beside a hash-based one in a hybrid signature.
# OpenSSL does all the mathematics. A program adds them to its Registry.

load("//tools:package.bzl", "joined_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "sets",
    hdrs = ["sets.h"],
)

joined_library(
    name = "companions",
    srcs = [
        "algorithms.cc",
        "ecdsa.cc",
        "keys.cc",
        "openssl_key.cc",
        "openssl_key.h",
    ],
    hdrs = [
        "algorithms.h",
        "ecdsa.h",
        "keys.h",
    ],
    deps = [
        ":sets",
        "//base:openssl",
        "//core:algorithm",
        "//core:bytes",
        "//core:framing",
        "//core:secret",
        "//core:signer",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "self_test",
    srcs = ["self_test.cc"],
    hdrs = ["self_test.h"],
    visibility = [
        "//service:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//core/schemes:registry",
        "//core/schemes:self_test",
    ],
)

cc_test(
    name = "companions_test",
    size = "small",
    srcs = ["companions_test.cc"],
    deps = [
        ":companions",
        ":self_test",
        ":sets",
        "//core:framing",
        "//core:verifier",
        "//core/schemes:throwaway_key",
        "@deps//:crypto",
        "@deps//:gtest_main",
    ],
)
