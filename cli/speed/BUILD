cc_library(
    name = "speed",
    srcs = ["speed.cc"],
    hdrs = ["speed.h"],
    visibility = ["//cli:__pkg__"],
    deps = [
        "//cli:command",
        "//core:signer",
    ],
)
