# Kernels. They depend on nothing, and take plain pointers; see target.h.

package(default_visibility = [
    "//bench:__subpackages__",
    "//core:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "cpu",
    srcs = ["cpu.cc"],
    hdrs = ["cpu.h"],
    visibility = ["//visibility:public"],
)

cc_library(
    name = "target",
    hdrs = ["target.h"],
)

cc_library(
    name = "hash_kernel",
    hdrs = ["hash_kernel.h"],
)
