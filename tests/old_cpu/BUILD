# Known answers on emulated CPUs that have no AVX. Needs Debian's qemu-user:
#   tools/bazel test //tests/old_cpu

cc_binary(
    name = "self_test",
    testonly = True,
    srcs = ["self_test_main.cc"],
    tags = ["manual"],
    deps = ["//core/schemes:self_test"],
)

sh_test(
    name = "old_cpu",
    srcs = ["old_cpu_test.sh"],
    args = ["$(rootpath :self_test)"],
    data = [":self_test"],
    tags = [
        "manual",
        "tools",
    ],
)
