# The ways in besides gRPC with a certificate: the HTTP port, tokens, and what setup writes.
# curl makes the HTTP calls, and OpenSSL's command line plays the issuer.

package(default_testonly = True)

cc_library(
    name = "issuer",
    srcs = ["issuer.cc"],
    hdrs = ["issuer.h"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/harness:authority",
        "@deps//:absl",
    ],
)

cc_test(
    name = "access_test",
    srcs = [
        "curl.h",
        "tokens_fixture.h",
    ] + glob(["*_test.cc"]),
    shard_count = 2,
    deps = [
        ":issuer",
        "//base:armor",
        "//tests/cli:fixture",
        "//tests/harness:authority",
        "//tests/harness:client",
        "//tests/service:fixture",
        "@deps//:absl",
    ],
)
