# Keys and signatures in other programs' encodings: DER, PEM and the layouts of other signers.
# Bytes in, bytes out: no I/O.

load("//tools:package.bzl", "joined_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//formats:__subpackages__",
    "//service/commands:__pkg__",
    "//tests:__subpackages__",
])

cc_library(
    name = "der",
    srcs = ["der.cc"],
    hdrs = ["der.h"],
    visibility = [
        "//bench:__subpackages__",
        "//cli:__subpackages__",
        "//client/plugin:__pkg__",
        "//formats:__subpackages__",
        "//service/commands:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base:openssl",
        "//core:bytes",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "identifiers",
    srcs = ["identifiers.cc"],
    hdrs = ["identifiers.h"],
    visibility = [
        "//bench:__subpackages__",
        "//cli:__subpackages__",
        "//client/plugin:__pkg__",
        "//formats:__subpackages__",
        "//service/rpc:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":der",
        "//companions:sets",
        "//core:algorithm",
        "//core/schemes/lms:lms_params",
        "//core/schemes/xmss:xmss_sets",
    ],
)

joined_library(
    name = "keys",
    srcs = [
        "key_file.cc",
        "layouts.h",
        "lms_layouts.cc",
        "private_key.cc",
        "public_key.cc",
        "xmss_layouts.cc",
    ],
    hdrs = [
        "key_file.h",
        "private_key.h",
        "public_key.h",
    ],
    deps = [
        ":identifiers",
        "//base:armor",
        "//companions",
        "//companions:sets",
        "//core/schemes:registry",
        "//core/schemes/lms:lms_params",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "signature",
    srcs = ["signature.cc"],
    hdrs = ["signature.h"],
    deps = [
        ":digest",
        ":identifiers",
        ":keys",
        "//companions",
        "//core/schemes:registry",
    ],
)

cc_library(
    name = "digest",
    srcs = ["digest.cc"],
    hdrs = ["digest.h"],
    deps = [
        ":der",
        "//base:armor",
        "//core:bytes",
        "//core:framing",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "last_signature",
    srcs = ["last_signature.cc"],
    hdrs = ["last_signature.h"],
    deps = [
        ":identifiers",
        ":images",
        ":keys",
        ":signature",
        "//core:algorithm",
        "//core:bytes",
    ],
)

joined_library(
    name = "cose",
    srcs = [
        "cbor.cc",
        "cbor.h",
        "cose.cc",
    ],
    hdrs = ["cose.h"],
    deps = [
        ":identifiers",
        "//base:armor",
        "//companions",
        "//core:algorithm",
        "//core:bytes",
        "@deps//:cbor",
    ],
)

cc_library(
    name = "images",
    srcs = ["images.cc"],
    hdrs = ["images.h"],
    deps = ["//core:bytes"],
)
