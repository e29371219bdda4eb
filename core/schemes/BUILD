# The registry of parameter sets, and what serves every scheme: the self-test and throw-away keys.
# Each scheme has a folder of its own.

package(default_visibility = [
    "//bench:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "registry",
    srcs = ["registry.cc"],
    hdrs = ["registry.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//core:algorithm",
        "//core:mutex",
        "//core:text",
        "//core/schemes/k2sn",
        "//core/schemes/lms",
        "//core/schemes/prune_horst",
        "//core/schemes/sphincs",
        "//core/schemes/xmss:xmss_sets",
        "//core/simd:cpu",
        "@deps//:absl",
    ],
)

cc_library(
    name = "throwaway_key",
    srcs = ["throwaway_key.cc"],
    hdrs = ["throwaway_key.h"],
    visibility = [
        "//bench:__subpackages__",
        "//cli:__subpackages__",
        "//companions:__pkg__",
        "//core:__subpackages__",
        "//storage:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["//core:signer"],
)

# Forgeable. Neither the daemon nor the command line can see it, or link it through the registry.
cc_library(
    name = "ksn_sum",
    testonly = True,
    srcs = ["ksn_sum.cc"],
    hdrs = ["ksn_sum.h"],
    visibility = [
        "//bench:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//core:bytes",
        "//core/schemes/k2sn",
    ],
)

cc_library(
    name = "standard_sets",
    srcs = ["standard_sets.cc"],
    hdrs = ["standard_sets.h"],
    visibility = ["//client/plugin:__pkg__"],
    deps = [
        "//core:algorithm",
        "//core/schemes/lms",
        "//core/schemes/sphincs",
        "//core/schemes/xmss:xmss_sets",
    ],
)

cc_test(
    name = "ksn_sum_test",
    size = "small",
    srcs = ["ksn_sum_test.cc"],
    deps = [
        ":ksn_sum",
        "@deps//:gtest_main",
    ],
)

cc_library(
    name = "self_test",
    srcs = [
        "self_test.cc",
        "self_test_answers.cc",
    ],
    hdrs = ["self_test.h"],
    visibility = [
        "//bench:__subpackages__",
        "//companions:__pkg__",
        "//service:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":registry",
        ":throwaway_key",
        "//core:framing",
        "//core:verifier",
        "//core/hash:sha2",
    ],
)

cc_test(
    name = "xmss_lms_test",
    size = "small",
    srcs = ["xmss_lms_test.cc"],
    deps = [
        ":registry",
        ":throwaway_key",
        "//core/hash:sha2",
        "//core/schemes/lms",
        "//core/schemes/lms:lms_params",
        "//core/schemes/xmss:xmss_sets",
        "@deps//:gtest_main",
    ],
)
