# The OpenSSL provider and the PKCS#11 module, against a real daemon.
# tests/interop and tests/clients try them with other versions and other people's programs.

package(default_testonly = True)

exports_files(["sign-everything"])

cc_test(
    name = "plugins_test",
    srcs = [
        "pkcs11_test.cc",
        "provider_test.cc",
    ],
    data = [
        "sign-everything",
        "//client/openssl:leafkeep.so",
        "//client/pkcs11:libleafkeep-pkcs11.so",
    ],
    linkopts = ["-ldl"],
    deps = [
        "//tests/cli:fixture",
        "//tests/service:fixture",
        "@deps//:absl",
        "@deps//:pkcs11_headers",
    ],
)
