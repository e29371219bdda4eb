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

# A test holds this page to what the daemon serves.
exports_files(
    ["docs/metrics.md"],
    visibility = ["//tests/service:__pkg__"],
)
