# Certificates, requests, CRLs and CMS, laid out by OpenSSL for the daemon to sign, and checked.
# Bytes in, bytes out: no I/O.

load("//tools:package.bzl", "joined_library")

package(default_visibility = [
    "//bench:__subpackages__",
    "//cli:__subpackages__",
    "//formats:__subpackages__",
    "//tests:__subpackages__",
])

joined_library(
    name = "pki",
    deps = [
        "//base:armor",
        "//base:crypto",
        "//core:bytes",
        "//core:framing",
        "//core:verifier",
        "//core/schemes:registry",
        "//formats:der",
        "//formats:digest",
        "//formats:identifiers",
        "//formats:keys",
        "//formats:signature",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)
