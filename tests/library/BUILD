# The verifier and the client as other programs use them, against real daemons.
# The examples come from the pages in docs.

package(default_testonly = True)

cc_binary(
    name = "client_example",
    srcs = ["//docs:clients_example.cc"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    deps = [
        "//client",
        "@deps//:crypto",
    ],
)

cc_test(
    name = "library_test",
    size = "large",
    srcs = [
        "client_test.cc",
        "macros_test.cc",
        "readme_test.cc",
        "verifier_test.cc",
    ],
    data = [
        ":client_example",
        "//:README.md",
        "//deploy:install",
        "//docs:verifier.md",
        "//docs:verifier_example.c",
        "//docs:verifier_example.cc",
    ],
    deps = [
        "//base:keep_openssl",
        "//client",
        "//core:bytes",
        "//core:framing",
        "//core:verifier",
        "//tests/cli:fixture",
        "//tests/harness:system",
        "@deps//:absl",
        "@deps//:absl_log",
        "@deps//:gtest_main",
    ],
)
