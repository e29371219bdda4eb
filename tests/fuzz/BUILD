# See README.md. The script `run` links :targets with libFuzzer; Bazel only replays the seeds.

package(default_testonly = True)

QUICK_BUILD = [
    "-O0",
    "-U_FORTIFY_SOURCE",
]

cc_library(
    name = "targets",
    srcs = ["targets.cc"],
    hdrs = ["targets.h"],
    copts = QUICK_BUILD,
    deps = [
        "//core/schemes:lms_params",
        "//formats/pki",
        "//storage:mark_file",
        "//storage:tree_record",
    ],
)

cc_library(
    name = "seeds",
    srcs = ["seeds.cc"],
    hdrs = ["seeds.h"],
    copts = QUICK_BUILD,
    deps = [
        ":targets",
        "//tests/formats:samples",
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
        "@deps//:gtest_main",
    ],
)
