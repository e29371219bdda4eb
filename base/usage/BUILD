# Shell completion and a man page, made from what a program's parser knows.

package(default_visibility = [
    "//cli:__subpackages__",
    "//service:__pkg__",
])

cc_library(
    name = "synopsis",
    srcs = [
        "completion.cc",
        "manual.cc",
    ],
    hdrs = ["synopsis.h"],
    deps = [
        "//base:version",
        "@deps//:absl",
    ],
)

cc_library(
    name = "usage_commands",
    hdrs = ["usage_commands.h"],
    deps = [":synopsis"],
)
