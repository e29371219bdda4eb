# The Python and Go examples, and grpcurl, against a real daemon.
# Needs the programs that tests/clients/run builds.
cc_test(
    name = "clients_test",
    srcs = ["clients_test.cc"],
    tags = [
        "manual",
        "tools",
    ],
    deps = ["//tests/cli:fixture"],
)
