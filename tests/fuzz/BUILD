# Fuzz targets for the parsers, and their seeds.
# See docs/testing.md. The script `run` links :targets with libFuzzer; Bazel only replays the seeds.

package(default_testonly = True)

QUICK_BUILD = [
    "-O0",
    "-U_FORTIFY_SOURCE",
]

cc_library(
    name = "targets",
    srcs = [
        "fields.h",
        "service_targets.cc",
        "targets.cc",
    ],
    hdrs = ["targets.h"],
    copts = QUICK_BUILD,
    deps = [
        "//base:armor",
        "//base/command",
        "//companions",
        "//core:bytes",
        "//core/schemes/lms:lms_params",
        "//formats:cose",
        "//formats:digest",
        "//formats:images",
        "//formats:keys",
        "//formats:last_signature",
        "//formats:signature",
        "//formats/pki",
        "//proto:messages",
        "//service/access",
        "//service/http",
        "//service/tokens",
        "//storage/sites",
        "//storage/trees",
        "//storage/witness",
        "@deps//:absl",
    ],
)

cc_library(
    name = "seeds",
    srcs = [
        "seeds.cc",
        "service_seeds.cc",
    ],
    hdrs = ["seeds.h"],
    copts = QUICK_BUILD,
    deps = [
        ":targets",
        "//base:armor",
        "//core:bytes",
        "//core:framing",
        "//formats:cose",
        "//formats:der",
        "//formats:keys",
        "//formats/pki",
        "//storage/sites",
        "//storage/witness",
        "//tests/formats:samples",
        "@deps//:absl",
    ],
)

cc_binary(
    name = "write_seeds",
    srcs = ["write_seeds.cc"],
    copts = QUICK_BUILD,
    tags = ["manual"],
    deps = [":seeds"],
)

cc_test(
    name = "replay_test",
    size = "small",
    srcs = ["replay_test.cc"],
    deps = [
        ":seeds",
        ":targets",
        "@deps//:gtest_main",
    ],
)
