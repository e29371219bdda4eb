# The hash functions on every kernel, and which kernel is chosen.
# Outside core, because the expected digests come from OpenSSL.

cc_test(
    name = "hash_test",
    size = "medium",
    srcs = [
        "dispatch_test.cc",
        "hash_test.cc",
    ],
    linkopts = ["-ldl"],
    deps = [
        "//core/hash",
        "//core/hash:korean",
        "//core/hash:sha2",
        "//core/hash:shake",
        "//core/schemes:registry",
        "//core/simd:aes",
        "//core/simd:swifft",
        "//core/simd/x86",
        "@deps//:crypto",
        "@deps//:gtest_main",
    ],
)
