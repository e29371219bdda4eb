# Keys and signatures in other programs' encodings. No I/O.

cc_library(
    name = "formats",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__subpackages__",
        "//formats:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//core:text",
        "//core/schemes:lms_params",
        "//core/schemes:registry",
        "//core/schemes:xmss_sets",
        "@deps//:crypto",
    ],
)
