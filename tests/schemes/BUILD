# What holds for every family, checked through the registry.
# Known answers from other implementations, and seeded properties.

cc_test(
    name = "schemes_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//core:constant_sum",
        "//core:framing",
        "//core/schemes:registry",
        "//core/schemes:self_test",
        "//core/schemes:throwaway_key",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)
