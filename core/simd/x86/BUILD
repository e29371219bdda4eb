# The kernels for x86-64: AVX2, AVX-512, SHA-NI, AES-NI and VAES.
# Whoever chooses a kernel links :x86, which builds on every processor.

load("//core/simd:copts.bzl", "IN_ORDER_COPTS", "KECCAK_COPTS", "SHA2_COPTS")

KERNELS = [
    ":aes",
    ":chacha",
    ":keccak",
    ":keccak_sliced",
    ":korean",
    ":sha2",
    ":swifft",
]

cc_library(
    name = "x86",
    visibility = [
        "//bench:__subpackages__",
        "//core:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = select({
        "@platforms//cpu:x86_64": KERNELS,
        "//conditions:default": [":absent"],
    }),
)

cc_library(
    name = "absent",
    srcs = ["absent.cc"],
    deps = [
        "//core/simd:aes",
        "//core/simd:chacha",
        "//core/simd:keccak",
        "//core/simd:korean",
        "//core/simd:sha2",
        "//core/simd:swifft",
    ],
)

cc_library(
    name = "aes",
    srcs = [
        "aes_aesni.cc",
        "aes_vaes.cc",
    ],
    deps = [
        "//core/simd:aes",
        "//core/simd:target",
    ],
)

cc_library(
    name = "chacha",
    srcs = [
        "chacha_avx2.cc",
        "chacha_avx512.cc",
    ],
    copts = IN_ORDER_COPTS,
    deps = [
        "//core/simd:chacha",
        "//core/simd:target",
    ],
)

cc_library(
    name = "keccak",
    srcs = [
        "keccak_avx2.cc",
        "keccak_avx512.cc",
    ],
    copts = KECCAK_COPTS,
    deps = [
        ":keccak_sliced",
        "//core/simd:keccak",
        "//core/simd:target",
    ],
)

cc_library(
    name = "keccak_sliced",
    srcs = ["keccak_sliced.cc"],
    hdrs = ["keccak_sliced.h"],
    copts = IN_ORDER_COPTS,
    deps = [
        "//core/simd:hash_kernel",
        "//core/simd:keccak",
        "//core/simd:target",
    ],
)

cc_library(
    name = "korean",
    srcs = [
        "korean_avx2.cc",
        "korean_avx512.cc",
    ],
    deps = [
        "//core/simd:korean",
        "//core/simd:target",
    ],
)

cc_library(
    name = "sha2",
    srcs = [
        "sha256_mixed.cc",
        "sha256_shani.cc",
        "sha2_avx2.cc",
        "sha2_avx512.cc",
    ],
    copts = SHA2_COPTS,
    deps = [
        "//core/simd:sha2",
        "//core/simd:target",
    ],
)

cc_library(
    name = "swifft",
    srcs = [
        "swifft_avx2.cc",
        "swifft_avx512.cc",
    ],
    textual_hdrs = ["swifft_table_inl.h"],
    deps = [
        "//core/simd:swifft",
        "//core/simd:target",
    ],
)

sh_test(
    name = "weak_symbols_test",
    size = "small",
    srcs = ["weak_symbols_test.sh"],
    data = KERNELS + glob(["*.cc"]),
)
