# The daemon and the command line, judged by other people's programs.
# The commands of the guides run here too.

package(default_testonly = True)

cc_library(
    name = "guide",
    hdrs = ["guide.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/harness:system",
        "@deps//:absl",
    ],
)

# Needs only the toolchain's OpenSSL.
cc_test(
    name = "pki_test",
    srcs = ["pki_test.cc"],
    data = [
        "//docs/guides:firmware.md",
        "//docs/guides:root-ca.md",
        "//tests/harness:shifted_clock.so",
    ],
    deps = [
        ":guide",
        "//tests/cli:fixture",
    ],
)

# `.ci/slow interop` installs what it needs, and runs it.
cc_test(
    name = "interop_test",
    srcs = ["interop_test.cc"],
    data = [
        "Bouncy.java",
        "cose.py",
        "//client/openssl:leafkeep.so",
        "//docs/guides:firmware.md",
        "//docs/guides:migrate-a-key.md",
        "//tests/plugins:sign-everything",
    ] + glob(
        ["jars/*.jar"],
        allow_empty = True,
    ),
    tags = [
        "manual",
        "tools",
    ],
    deps = [
        ":guide",
        "//tests/cli:fixture",
        "//tests/sites:site",
        "@deps//:absl",
    ],
)
