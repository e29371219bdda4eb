# The command line, end to end against a real daemon.
# Its fixture serves every test that runs leafkeep as a user would.

PROGRAMS = [
    "//cli:leafkeep",
    "//service:leafkeepd",
]

cc_library(
    name = "fixture",
    testonly = True,
    srcs = ["fixture.cc"],
    hdrs = ["fixture.h"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    data = PROGRAMS,
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/harness:system",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)

cc_binary(
    name = "exit_probe.so",
    testonly = True,
    srcs = ["exit_probe.cc"],
    linkshared = True,
    deps = ["@deps//:crypto"],
)

cc_test(
    name = "cli_test",
    srcs = [
        "audit_test.cc",
        "confirm_test.cc",
        "connection_test.cc",
        "forecast_test.cc",
        "key_test.cc",
        "program_test.cc",
        "sign_test.cc",
    ],
    data = [
        ":exit_probe.so",
        "//tests/harness:shifted_clock.so",
    ],
    deps = [
        ":fixture",
        "//cli/commands",
        "//core:bytes",
        "//tests/harness:client",
        "//tests/harness:system",
        "//tests/service:fixture",
    ],
)

cc_test(
    name = "large_file_test",
    srcs = ["large_file_test.cc"],
    tags = [
        "manual",
        "slow",
    ],
    deps = [":fixture"],
)

sh_test(
    name = "demo_test",
    srcs = ["demo_test.sh"],
    data = ["//:demo"],
)

cc_test(
    name = "companion_test",
    srcs = ["companion_test.cc"],
    data = ["//docs/guides:firmware.md"],
    deps = [
        ":fixture",
        "//tests/harness:client",
        "//tests/interop:guide",
        "@deps//:absl",
    ],
)
