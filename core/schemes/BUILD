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
        ":k2sn",
        ":lms",
        ":prune_horst",
        ":sphincs",
        ":xmss_sets",
        "//core:algorithm",
        "//core/simd:cpu",
    ],
)

cc_library(
    name = "throwaway_key",
    srcs = ["throwaway_key.cc"],
    hdrs = ["throwaway_key.h"],
    visibility = [
        "//bench:__subpackages__",
        "//cli:__subpackages__",
        "//core:__subpackages__",
        "//storage:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["//core:signer"],
)

cc_library(
    name = "sphincs",
    srcs = [
        "sphincs/fors.cc",
        "sphincs/fors.h",
        "sphincs/sphincs.cc",
        "sphincs/sphincs.h",
        "sphincs/sphincs_hash.cc",
        "sphincs/sphincs_sets.cc",
    ],
    hdrs = [
        "sphincs/sphincs_hash.h",
        "sphincs/sphincs_sets.h",
    ],
    deps = [
        "//core:constant_sum",
        "//core:signer",
        "//core:wots",
        "//core/hash:korean",
        "//core/hash:sha2",
        "//core/hash:shake",
    ],
)

cc_library(
    name = "k2sn",
    srcs = [
        "k2sn/k2sn.cc",
        "k2sn/k2sn_hash.cc",
    ],
    hdrs = [
        "k2sn/k2sn.h",
        "k2sn/k2sn_hash.h",
    ],
    deps = [
        "//core:constant_sum",
        "//core:merkle",
        "//core:signer",
        "//core/hash:sha2",
        "//core/simd:chacha",
        "//core/simd:swifft",
    ],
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
    deps = [":k2sn"],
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

cc_test(
    name = "prune_horst_test",
    size = "small",
    srcs = ["prune_horst/prune_horst_test.cc"],
    deps = [
        ":prune_horst",
        ":throwaway_key",
        "@deps//:gtest_main",
    ],
)

cc_library(
    name = "prune_horst",
    srcs = ["prune_horst/prune_horst.cc"],
    hdrs = ["prune_horst/prune_horst.h"],
    deps = [
        "//core:merkle",
        "//core:signer",
        "//core/hash:sha2",
        "//core/simd:aes",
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
        "//service:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":registry",
        ":throwaway_key",
        "//core:framing",
        "//core/hash:sha2",
    ],
)

cc_library(
    name = "xmss",
    srcs = [
        "xmss/xmss.cc",
        "xmss/xmss_hashes.cc",
    ],
    hdrs = [
        "xmss/xmss.h",
        "xmss/xmss_hashes.h",
    ],
    copts = ["-O3"],  # Unrolls the loops that write addresses.
    deps = [
        "//core:signer",
        "//core:wots",
    ],
)

cc_library(
    name = "xmss_sets",
    srcs = ["xmss/xmss_sets.cc"],
    hdrs = ["xmss/xmss_sets.h"],
    visibility = ["//:__subpackages__"],
    deps = [
        ":xmss",
        "//core:constant_sum",
        "//core/hash:korean",
        "//core/hash:sha2",
        "//core/hash:shake",
    ],
)

cc_library(
    name = "lms_params",
    srcs = ["lms/lms_params.cc"],
    hdrs = ["lms/lms_params.h"],
    visibility = ["//:__subpackages__"],
    deps = ["//core:encoding"],
)

cc_library(
    name = "lms",
    srcs = [
        "lms/lms.cc",
        "lms/lms_tree.cc",
    ],
    hdrs = [
        "lms/lms.h",
        "lms/lms_tree.h",
    ],
    copts = ["-O3"],  # Unrolls the loops that write addresses.
    deps = [
        ":lms_params",
        "//core:signer",
        "//core:wots",
        "//core/hash:sha2",
        "//core/hash:shake",
    ],
)

cc_test(
    name = "xmss_lms_test",
    size = "small",
    srcs = ["xmss_lms_test.cc"],
    deps = [
        ":lms",
        ":lms_params",
        ":registry",
        ":throwaway_key",
        ":xmss_sets",
        "//core/hash:sha2",
        "@deps//:gtest_main",
    ],
)
