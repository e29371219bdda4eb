# Certificates, requests, CRLs and CMS, laid out by OpenSSL and signed by the daemon.

package(default_visibility = [
    "//cli:__subpackages__",
    "//formats:__subpackages__",
    "//tests:__subpackages__",
])

# No I/O.
cc_library(
    name = "pki",
    srcs = [
        "cms.cc",
        "objects.cc",
        "x509.cc",
    ],
    hdrs = [
        "cms.h",
        "draft.h",
        "objects.h",
        "x509.h",
    ],
    copts = ["-O1"],
    deps = [
        "//core:framing",
        "//formats",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "commands",
    srcs = ["//cli:commands/cert.cc"],
    hdrs = ["//cli:commands/cert.h"],
    copts = ["-O1"],
    deps = [
        ":pki",
        "//cli:command",
    ],
)
