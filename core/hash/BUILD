# The hash functions that the schemes call: padding, midstates and batches of rows.
# Each chooses its kernel from the features of the CPU.

package(default_visibility = [
    "//bench:__subpackages__",
    "//core:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "hash",
    srcs = ["hash.cc"],
    hdrs = ["hash.h"],
    deps = [
        "//core:algorithm",
        "//core:bytes",
        "//core:secret",
        "//core/simd:hash_kernel",
    ],
)

cc_library(
    name = "sha2",
    srcs = ["sha2.cc"],
    hdrs = ["sha2.h"],
    deps = [
        ":hash",
        "//core/simd:cpu",
        "//core/simd:sha2",
        "//core/simd/arm",
        "//core/simd/x86",
    ],
)

cc_library(
    name = "shake",
    srcs = ["shake.cc"],
    hdrs = ["shake.h"],
    deps = [
        ":hash",
        "//core/simd:cpu",
        "//core/simd:keccak",
        "//core/simd/arm",
        "//core/simd/x86",
    ],
)

cc_library(
    name = "korean",
    srcs = ["korean.cc"],
    hdrs = ["korean.h"],
    deps = [
        ":hash",
        "//core/simd:cpu",
        "//core/simd:korean",
        "//core/simd/x86",
    ],
)
