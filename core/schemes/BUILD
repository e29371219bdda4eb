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

cc_library(
    name = "throwaway_key",
    srcs = ["throwaway_key.cc"],
    hdrs = ["throwaway_key.h"],
    visibility = [
        "//bench:__subpackages__",
        "//cli:__subpackages__",
        "//core:__subpackages__",
        "//storage:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["//core:signer"],
)
