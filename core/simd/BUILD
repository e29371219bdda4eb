# The rounds of each primitive, written once over a lane type, and its portable kernel.
# Kernels depend on nothing and take plain pointers; see target.h.

load(":copts.bzl", "KECCAK_COPTS", "SHA2_COPTS")

package(default_visibility = [
    "//bench:__subpackages__",
    "//core:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "cpu",
    srcs = ["cpu.cc"],
    hdrs = ["cpu.h"],
    visibility = ["//visibility:public"],
)

cc_library(
    name = "target",
    hdrs = ["target.h"],
)

cc_library(
    name = "hash_kernel",
    hdrs = ["hash_kernel.h"],
    deps = [":cpu"],
)

cc_library(
    name = "lanes",
    textual_hdrs = ["lanes_inl.h"],
    deps = [
        ":hash_kernel",
        ":target",
    ],
)

cc_library(
    name = "sha2",
    srcs = ["sha2_portable.cc"],
    hdrs = ["sha2.h"],
    copts = SHA2_COPTS,
    textual_hdrs = ["sha2_inl.h"],
    deps = [
        ":hash_kernel",
        ":lanes",
    ],
)

cc_library(
    name = "keccak",
    srcs = ["keccak_portable.cc"],
    hdrs = ["keccak.h"],
    copts = KECCAK_COPTS,
    textual_hdrs = ["keccak_inl.h"],
    deps = [
        ":hash_kernel",
        ":lanes",
    ],
)

cc_library(
    name = "korean",
    srcs = ["korean_portable.cc"],
    hdrs = ["korean.h"],
    textual_hdrs = [
        "cham_inl.h",
        "lea_inl.h",
        "lsh_inl.h",
        "tandem_dm_inl.h",
    ],
    deps = [
        ":hash_kernel",
        ":lanes",
    ],
)

cc_library(
    name = "chacha",
    srcs = ["chacha_portable.cc"],
    hdrs = ["chacha.h"],
    textual_hdrs = ["chacha_inl.h"],
    deps = [
        ":cpu",
        ":target",
    ],
)

cc_library(
    name = "swifft",
    srcs = ["swifft_portable.cc"],
    hdrs = ["swifft.h"],
    textual_hdrs = ["swifft_inl.h"],
    deps = [
        ":chacha",
        ":cpu",
        ":target",
    ],
)

cc_library(
    name = "aes",
    srcs = ["aes_portable.cc"],
    hdrs = ["aes.h"],
    textual_hdrs = ["aes_inl.h"],
    deps = [
        ":cpu",
        ":target",
    ],
)

cc_test(
    name = "kernel_test",
    size = "small",
    srcs = [
        "aes_test.cc",
        "chacha_test.cc",
        "swifft_test.cc",
    ],
    deps = [
        ":aes",
        ":chacha",
        ":swifft",
        "//core:bytes",
        "//core/simd/x86",
        "@deps//:gtest_main",
    ],
)
