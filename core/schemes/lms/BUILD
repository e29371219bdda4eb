# LMS and HSS: RFC 8554, with the sets of SP 800-208.
# The parameters are a target of their own, for reading key files.

package(default_visibility = [
    "//bench:__subpackages__",
    "//core/schemes:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "lms_params",
    srcs = ["lms_params.cc"],
    hdrs = ["lms_params.h"],
    visibility = [
        "//bench:__subpackages__",
        "//client/pkcs11:__pkg__",
        "//core/schemes:__subpackages__",
        "//formats:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//core:bytes",
        "//core:encoding",
        "@deps//:absl",
    ],
)

cc_library(
    name = "lms",
    srcs = [
        "lms.cc",
        "lms_tree.cc",
    ],
    hdrs = [
        "lms.h",
        "lms_tree.h",
    ],
    copts = ["-O3"],  # Unrolls the loops that write addresses.
    deps = [
        ":lms_params",
        "//core:algorithm",
        "//core:encoding",
        "//core:merkle",
        "//core:secret",
        "//core:signer",
        "//core:wots",
        "//core/hash",
        "//core/hash:sha2",
        "//core/hash:shake",
        "//core/simd:cpu",
    ],
)
