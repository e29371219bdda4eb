# Turns a secret, a leaf and a message into a signature, and verifies one. It counts nothing.
# No I/O, and no library but Abseil, so that a verifier can link it alone.

load("//tools:static_library.bzl", "static_library")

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
    name = "text",
    hdrs = ["text.h"],
    visibility = EVERYONE,
)

cc_library(
    name = "mutex",
    hdrs = ["mutex.h"],
    visibility = EVERYONE,
    deps = ["@deps//:absl"],
)

cc_library(
    name = "bytes",
    srcs = ["bytes.cc"],
    hdrs = ["bytes.h"],
    visibility = EVERYONE,
    deps = [
        ":status",
        "@deps//:absl",
    ],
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
    name = "tree",
    srcs = ["recent_subtrees.cc"],
    hdrs = [
        "recent_subtrees.h",
        "tree.h",
    ],
    linkopts = ["-pthread"],
    visibility = SCHEMES,
    deps = [
        ":bytes",
        ":mutex",
        "@deps//:absl",
    ],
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
        ":bytes",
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
        "//companions:__pkg__",
        "//storage:__subpackages__",
    ],
    deps = [
        ":algorithm",
        ":bytes",
        ":tree",
    ],
)

cc_library(
    name = "framing",
    srcs = ["framing.cc"],
    hdrs = ["framing.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":algorithm",
        ":bytes",
        ":text",
        "@deps//:absl",
    ],
)

cc_library(
    name = "verifier",
    srcs = ["verifier.cc"],
    hdrs = ["verifier.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":framing",
        "//core/schemes:registry",
    ],
)

static_library(
    name = "verifier_archive",
    out = "libleafkeep-verifier.a",
    library = ":verifier",
    visibility = ["//visibility:public"],
)

exports_files(
    ["verifier.h"],
    visibility = ["//deploy:__pkg__"],
)

cc_library(
    name = "merkle",
    srcs = ["merkle.cc"],
    hdrs = ["merkle.h"],
    visibility = SCHEMES,
    deps = [
        ":bytes",
        ":tree",
    ],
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
        ":bytes",
        ":encoding",
        ":merkle",
        ":secret",
        "//core/hash",
        "@deps//:absl",
    ],
)

cc_library(
    name = "constant_sum",
    srcs = ["constant_sum.cc"],
    hdrs = ["constant_sum.h"],
    linkopts = ["-pthread"],
    visibility = SCHEMES,
    deps = [
        ":bytes",
        ":encoding",
        ":mutex",
    ],
)

cc_test(
    name = "merkle_test",
    srcs = ["merkle_test.cc"],
    deps = [
        ":merkle",
        "@deps//:gtest_main",
    ],
)
