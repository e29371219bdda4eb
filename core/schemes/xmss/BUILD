# XMSS and XMSS^MT: RFC 8391, with the sets of SP 800-208.
# The research schemes XMSS-i and K-XMSS are sets of it.

package(default_visibility = [
    "//bench:__subpackages__",
    "//core/schemes:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "xmss",
    srcs = [
        "xmss.cc",
        "xmss_hashes.cc",
    ],
    hdrs = [
        "xmss.h",
        "xmss_hashes.h",
    ],
    copts = ["-O3"],  # Unrolls the loops that write addresses.
    deps = [
        "//core:algorithm",
        "//core:encoding",
        "//core:merkle",
        "//core:secret",
        "//core:signer",
        "//core:wots",
        "//core/hash",
    ],
)

cc_library(
    name = "xmss_sets",
    srcs = ["xmss_sets.cc"],
    hdrs = ["xmss_sets.h"],
    visibility = [
        "//bench:__subpackages__",
        "//core/schemes:__subpackages__",
        "//formats:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":xmss",
        "//core:algorithm",
        "//core:constant_sum",
        "//core/hash:korean",
        "//core/hash:sha2",
        "//core/hash:shake",
        "//core/simd:cpu",
    ],
)
