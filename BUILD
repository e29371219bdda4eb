# The demo, which shows both programs at work.
# README.md says how to run it.

exports_files(["README.md"])

sh_binary(
    name = "demo",
    srcs = ["//tools:demo.sh"],
    data = [
        "README.md",
        "//cli:leafkeep",
        "//service:leafkeepd",
    ],
    visibility = ["//tests/cli:__pkg__"],
)
