# The Python and Go examples, and other people's clients, against a real daemon.
# Needs the programs that tests/clients/run builds.
cc_test(
    name = "clients_test",
    srcs = ["clients_test.cc"],
    data = ["//client/pkcs11:libleafkeep-pkcs11.so"],
    tags = [
        "manual",
        "tools",
    ],
    deps = [
        "//tests/access:issuer",
        "//tests/cli:fixture",
        "@deps//:absl",
    ],
)
