# K2SN-MSS, repaired: a Merkle scheme over the lattice hash SWIFFT.
# A research scheme; docs/formats/k2sn-mss.md defines it.

package(default_visibility = [
    "//bench:__subpackages__",
    "//core/schemes:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "k2sn",
    srcs = [
        "k2sn.cc",
        "k2sn_hash.cc",
    ],
    hdrs = [
        "k2sn.h",
        "k2sn_hash.h",
    ],
    deps = [
        "//core:algorithm",
        "//core:bytes",
        "//core:constant_sum",
        "//core:merkle",
        "//core:secret",
        "//core:signer",
        "//core:text",
        "//core/hash",
        "//core/hash:sha2",
        "//core/simd:chacha",
        "//core/simd:cpu",
        "//core/simd:swifft",
        "//core/simd/x86",
    ],
)
