# One stateless engine for SLH-DSA (FIPS 205).
# The research schemes SPHINCS-alpha and K-SPHINCS+ are sets of it.

package(default_visibility = [
    "//bench:__subpackages__",
    "//core/schemes:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "sphincs",
    srcs = [
        "fors.cc",
        "fors.h",
        "sphincs.cc",
        "sphincs.h",
        "sphincs_hash.cc",
        "sphincs_sets.cc",
    ],
    hdrs = [
        "sphincs_hash.h",
        "sphincs_sets.h",
    ],
    deps = [
        "//core:algorithm",
        "//core:bytes",
        "//core:constant_sum",
        "//core:encoding",
        "//core:merkle",
        "//core:secret",
        "//core:signer",
        "//core:wots",
        "//core/hash",
        "//core/hash:korean",
        "//core/hash:sha2",
        "//core/hash:shake",
        "//core/simd:cpu",
    ],
)
