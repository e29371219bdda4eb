# The core's benchmarks: tools/bazel run //bench
# The scripts beside them measure the whole service; see docs/performance.md.

cc_binary(
    name = "held_keys",
    testonly = True,
    srcs = ["held_keys.cc"],
    data = ["//service:leafkeepd"],
    tags = ["manual"],
    deps = [
        "//base:instant",
        "//tests/harness:client",
        "//tests/harness:system",
    ],
)

cc_binary(
    name = "policy",
    testonly = True,
    srcs = ["policy.cc"],
    tags = ["manual"],
    deps = [
        "//service/access",
        "@deps//:absl",
        "@deps//:benchmark",
    ],
)

cc_binary(
    name = "bench",
    testonly = True,
    srcs = [
        "bench.cc",
        "bench.h",
        "k2sn_paper.cc",
        "kernels.cc",
        "main.cc",
        "schemes.cc",
    ],
    deps = [
        "//core:bytes",
        "//core:framing",
        "//core/hash:korean",
        "//core/hash:sha2",
        "//core/hash:shake",
        "//core/schemes:ksn_sum",
        "//core/schemes:registry",
        "//core/schemes:throwaway_key",
        "//core/schemes/xmss",
        "//core/schemes/xmss:xmss_sets",
        "//core/simd:aes",
        "//core/simd/x86",
        "@deps//:benchmark",
    ],
)

cc_binary(
    name = "crl",
    testonly = True,
    srcs = ["crl.cc"],
    tags = ["manual"],
    deps = [
        "//core/schemes:throwaway_key",
        "//formats/pki",
        "@deps//:benchmark",
    ],
)

cc_binary(
    name = "repeat_verify",
    srcs = ["repeat_verify.cc"],
    deps = [
        "//core/schemes:registry",
        "//core/schemes:throwaway_key",
    ],
)
