# How both programs declare their commands, read their settings, ask the user and describe themselves.

load("//tools:package.bzl", "joined_library")

package(default_visibility = [
    "//cli:__subpackages__",
    "//service:__subpackages__",
    "//tests:__subpackages__",
])

joined_library(
    name = "command",
    deps = [
        "//base:armor",
        "//base:file",
        "//base:version",
        "//core:bytes",
        "@deps//:absl",
    ],
)

cc_test(
    name = "command_test",
    size = "small",
    srcs = ["settings_file_test.cc"],
    deps = [
        ":command",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)
