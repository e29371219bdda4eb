# No branch or address depends on a secret. Needs Debian's valgrind:
#   tools/bazel test --config=constant_time //tests/constant_time

cc_binary(
    name = "exercise",
    testonly = True,
    srcs = ["exercise.cc"],
    tags = ["manual"],
    deps = [
        "//core/schemes:registry",
        "//core/schemes:throwaway_key",
        "//core/simd:aes",
        "//core/simd/x86",
    ],
)

sh_test(
    name = "constant_time",
    size = "large",
    srcs = ["constant_time_test.sh"],
    args = ["$(rootpath :exercise)"],
    data = [":exercise"],
    tags = [
        "manual",
        "tools",
    ],
)
