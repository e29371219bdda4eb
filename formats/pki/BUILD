# Certificates, requests, CRLs and CMS, laid out by OpenSSL for the daemon to sign.
# Bytes in, bytes out: no I/O.

package(default_visibility = [
    "//cli:__subpackages__",
    "//formats:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "draft",
    hdrs = ["draft.h"],
    deps = [
        "//core/schemes:registry",
        "@deps//:absl",
    ],
)

cc_library(
    name = "objects",
    srcs = ["objects.cc"],
    hdrs = ["objects.h"],
    deps = [
        ":draft",
        "//base:armor",
        "//core:verifier",
        "//formats:der",
        "//formats:identifiers",
        "//formats:keys",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "x509",
    srcs = ["x509.cc"],
    hdrs = ["x509.h"],
    deps = [
        ":draft",
        ":objects",
        "//formats:identifiers",
        "//formats:keys",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "cms",
    srcs = ["cms.cc"],
    hdrs = ["cms.h"],
    deps = [
        ":draft",
        ":objects",
        "//formats:identifiers",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)
