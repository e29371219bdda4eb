# Pure computation: no I/O and no library but Abseil, so that a verifier can link it alone.

EVERYONE = ["//:__subpackages__"]

SCHEMES = [
    "//bench:__subpackages__",
    "//core:__subpackages__",
    "//tests:__subpackages__",
]

cc_library(
    name = "status",
    srcs = ["status.cc"],
    hdrs = ["status.h"],
    visibility = EVERYONE,
    deps = ["@deps//:absl"],
)

cc_library(
    name = "bytes",
    srcs = ["bytes.cc"],
    hdrs = ["bytes.h"],
    visibility = EVERYONE,
    deps = [":status"],
)

# Valgrind's headers under --config=constant_time, and otherwise nothing.
label_flag(
    name = "valgrind",
    build_setting_default = ":nothing",
)

cc_library(name = "nothing")

cc_library(
    name = "secret",
    srcs = ["secret.cc"],
    hdrs = ["secret.h"],
    implementation_deps = [":valgrind"],
    visibility = EVERYONE,
    deps = [":bytes"],
)

cc_library(
    name = "hide_memory",
    hdrs = ["//base:hide_memory.h"],
    visibility = EVERYONE,
    deps = ["@deps//:absl"],
)

cc_library(
    name = "tree",
    hdrs = ["tree.h"],
    deps = [":bytes"],
)

cc_library(
    name = "algorithm",
    srcs = [
        "algorithm.cc",
        "signer.cc",
        "signer.h",
    ],
    hdrs = ["algorithm.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":secret",
        ":tree",
    ],
)

# Whoever holds a Signer can reuse a leaf. The command line needs one only to time throw-away keys.
cc_library(
    name = "signer",
    hdrs = ["signer.h"],
    visibility = SCHEMES + [
        "//cli/speed:__pkg__",
        "//storage:__subpackages__",
    ],
    deps = [":algorithm"],
)

cc_library(
    name = "framing",
    srcs = ["framing.cc"],
    hdrs = ["framing.h"],
    visibility = ["//visibility:public"],
    deps = [":algorithm"],
)

cc_library(
    name = "merkle",
    srcs = ["merkle.cc"],
    hdrs = ["merkle.h"],
    visibility = SCHEMES,
    deps = [":tree"],
)

cc_library(
    name = "encoding",
    srcs = ["encoding.cc"],
    hdrs = ["encoding.h"],
    visibility = SCHEMES,
    deps = [":bytes"],
)

cc_library(
    name = "wots",
    srcs = ["wots.cc"],
    hdrs = ["wots.h"],
    visibility = SCHEMES,
    deps = [
        ":encoding",
        ":merkle",
        "//core/hash",
    ],
)

cc_library(
    name = "constant_sum",
    srcs = ["constant_sum.cc"],
    hdrs = ["constant_sum.h"],
    linkopts = ["-pthread"],
    visibility = SCHEMES,
    deps = [":encoding"],
)

cc_library(
    name = "version",
    hdrs = ["//base:version.h"],
    visibility = EVERYONE,
)

cc_library(
    name = "text",
    srcs = ["//base:armor.cc"],
    hdrs = ["//base:armor.h"],
    visibility = EVERYONE,
    deps = [":secret"],
)

cc_test(
    name = "merkle_test",
    srcs = ["merkle_test.cc"],
    deps = [
        ":merkle",
        "@deps//:gtest_main",
    ],
)

cc_test(
    name = "armor_test",
    size = "small",
    srcs = ["//base:armor_test.cc"],
    deps = [
        ":text",
        "@deps//:gtest_main",
    ],
)
