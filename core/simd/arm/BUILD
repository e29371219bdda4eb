# The kernels for 64-bit Arm, where only the verifier is built: NEON, and the SHA2 and SHA3 extensions.
# Whoever chooses a kernel links :arm, which builds on every processor.

load("//core/simd:copts.bzl", "KECCAK_COPTS", "SHA2_COPTS")

cc_library(
    name = "arm",
    visibility = ["//core:__subpackages__"],
    deps = select({
        "@platforms//cpu:aarch64": [
            ":keccak",
            ":sha2",
        ],
        "//conditions:default": [":absent"],
    }),
)

cc_library(
    name = "absent",
    srcs = ["absent.cc"],
    deps = [
        "//core/simd:keccak",
        "//core/simd:sha2",
    ],
)

cc_library(
    name = "keccak",
    srcs = ["keccak_sha3.cc"],
    copts = KECCAK_COPTS,
    tags = ["manual"],
    deps = [
        "//core/simd:keccak",
        "//core/simd:lanes",
        "//core/simd:target",
    ],
)

cc_library(
    name = "sha2",
    srcs = [
        "sha256_neon.cc",
        "sha256_sha2.cc",
    ],
    copts = SHA2_COPTS,
    tags = ["manual"],
    deps = [
        "//core/simd:sha2",
        "//core/simd:target",
    ],
)
