# The command line. CLI11, gRPC and the JSON libraries each stay behind one small header.

package(default_visibility = [
    "//cli:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "console",
    srcs = ["console.cc"],
    hdrs = ["console.h"],
    deps = ["@deps//:absl"],
)

cc_library(
    name = "files",
    srcs = ["files.cc"],
    hdrs = ["files.h"],
    deps = [
        ":console",
        "//core:framing",
        "//core:secret",
        "@deps//:crypto",
    ],
)

cc_library(
    name = "json",
    srcs = ["json.cc"],
    hdrs = ["json.h"],
    copts = ["-O1"],
    deps = [
        "//core:status",
        "@deps//:protobuf",
    ],
)

# What a command is written against.
cc_library(
    name = "command",
    srcs = ["session.cc"],
    hdrs = [
        "client.h",
        "parser.h",
        "remote_key.h",
        "session.h",
    ],
    deps = [
        ":console",
        ":files",
        ":json",
        "//core/schemes:registry",
    ],
)
