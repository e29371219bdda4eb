sh_binary(
    name = "demo",
    srcs = ["//tools:demo.sh"],
    data = glob(["README.md"]) + [
        "//cli:leafkeep",
        "//service:leafkeepd",
    ],
    visibility = ["//tests/cli:__pkg__"],
)
