package(default_visibility = [
    "//bench:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "registry",
    srcs = ["registry.cc"],
    hdrs = ["registry.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//core:algorithm",
        "//core/simd:cpu",
    ],
)
