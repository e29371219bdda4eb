# Kernels. They depend on nothing, and take plain pointers; see target.h.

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
    srcs = [
        "sha2_inl.h",
        "sha2_portable.cc",
        "x86/sha256_mixed.cc",
        "x86/sha256_shani.cc",
        "x86/sha2_avx2.cc",
        "x86/sha2_avx512.cc",
    ],
    hdrs = ["sha2.h"],
    copts = ["-fno-tree-reassoc"],  # Keeps the order of a round's sums.
    deps = [":lanes"],
)

cc_library(
    name = "keccak",
    srcs = [
        "keccak_inl.h",
        "keccak_portable.cc",
        "x86/keccak_avx2.cc",
        "x86/keccak_avx512.cc",
    ],
    hdrs = ["keccak.h"],
    # The rounds are ordered to keep few values alive. Left alone, GCC undoes that and spills.
    copts = [
        "-fno-tree-pre",
        "-fno-tree-reassoc",
        "-fsched-pressure",
        "-fschedule-insns",
    ],
    deps = [":lanes"],
)

cc_library(
    name = "korean",
    srcs = [
        "korean_portable.cc",
        "lsh_inl.h",
        "tandem_dm_inl.h",
        "x86/korean_avx2.cc",
        "x86/korean_avx512.cc",
    ],
    hdrs = ["korean.h"],
    textual_hdrs = [
        "cham_inl.h",
        "lea_inl.h",
    ],
    deps = [":lanes"],
)

cc_library(
    name = "chacha",
    srcs = [
        "chacha_inl.h",
        "chacha_portable.cc",
        "x86/chacha_avx2.cc",
    ],
    hdrs = ["chacha.h"],
    deps = [
        ":cpu",
        ":target",
    ],
)

cc_library(
    name = "swifft",
    srcs = [
        "swifft_inl.h",
        "swifft_portable.cc",
        "x86/swifft_avx2.cc",
    ],
    hdrs = ["swifft.h"],
    deps = [
        ":chacha",
        ":cpu",
        ":target",
    ],
)

cc_library(
    name = "aes",
    srcs = [
        "aes_inl.h",
        "aes_portable.cc",
        "x86/aes_aesni.cc",
        "x86/aes_vaes.cc",
    ],
    hdrs = ["aes.h"],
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
        "@deps//:gtest_main",
    ],
)

sh_test(
    name = "weak_symbols_test",
    size = "small",
    srcs = ["weak_symbols_test.sh"],
    data = [
        ":aes",
        ":chacha",
        ":keccak",
        ":korean",
        ":sha2",
        ":swifft",
    ] + glob(["x86/*.cc"]),
)
