# Runs a folder of known answers: tools/bazel run //tests/conformance -- DIR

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
        "//core:constant_sum",
        "//core:framing",
        "//core/hash:korean",
        "//core/schemes:ksn_sum",
        "//core/schemes:prune_horst",
        "//core/schemes:registry",
        "//core/schemes:sphincs",
        "//core/schemes:throwaway_key",
        "//core/schemes:xmss",
        "//core/simd:korean",
        "//formats",
        "@deps//:crypto",
    ],
)
