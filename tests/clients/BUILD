# Our clients, the Java example and other people's clients, against real daemons.
# Needs the programs that tests/clients/run builds.

cc_binary(
    name = "driver",
    testonly = True,
    srcs = ["driver.cc"],
    tags = ["manual"],
    deps = [
        "//base:keep_openssl",
        "//client",
        "//tests/harness:system",
        "@deps//:absl",
    ],
)

cc_test(
    name = "clients_test",
    size = "large",
    srcs = [
        "behaviours_test.cc",
        "clients_test.cc",
        "languages_test.cc",
    ],
    data = [
        "//client/pkcs11:libleafkeep-pkcs11.so",
        "//docs:clients.md",
        "//docs:verifier_example.c",
    ],
    shard_count = 2,
    tags = [
        "manual",
        "tools",
    ],
    deps = [
        "//tests/access:issuer",
        "//tests/cli:fixture",
        "//tests/harness:system",
        "@deps//:absl",
    ],
)
