# Runs a folder of known answers: tools/bazel run //tests/conformance -- DIR
# Each case runs once for every kernel that this processor has.

cc_binary(
    name = "conformance",
    testonly = True,
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    linkopts = ["-pthread"],
    tags = ["manual"],
    deps = [
        "//core:bytes",
        "//core:constant_sum",
        "//core:framing",
        "//core:merkle",
        "//core:verifier",
        "//core/hash:korean",
        "//core/hash:sha2",
        "//core/schemes:ksn_sum",
        "//core/schemes:registry",
        "//core/schemes:throwaway_key",
        "//core/schemes/k2sn",
        "//core/schemes/prune_horst",
        "//core/schemes/sphincs",
        "//core/schemes/xmss",
        "//core/schemes/xmss:xmss_sets",
        "//core/simd:korean",
        "//core/simd/x86",
        "//formats:keys",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)
