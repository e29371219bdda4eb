# leafkeep, the command line.
# It talks to the daemon through //client, and verifies without it.

cc_binary(
    name = "leafkeep",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        "//base:keep_openssl",
        "//cli/audit",
        "//cli/commands",
        "//cli/shell",
        "//cli/speed",
    ],
)
