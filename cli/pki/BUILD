# Certificates, requests, CRLs and CMS, laid out by OpenSSL and signed by the daemon.

package(default_visibility = [
    "//cli:__subpackages__",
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
        "//cli/formats",
        "//core:framing",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "commands",
    srcs = ["commands.cc"],
    hdrs = ["commands.h"],
    copts = ["-O1"],
    deps = [
        ":pki",
        "//cli:command",
    ],
)
