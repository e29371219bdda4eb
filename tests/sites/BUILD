# A second site, recovery from a backup and the anchor, on real daemons.
# One oracle judges the signatures of all sites.

package(default_testonly = True)

cc_library(
    name = "site",
    srcs = ["site.cc"],
    hdrs = ["site.h"],
    data = ["//service:leafkeepd"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/harness:client",
        "//tests/harness:system",
    ],
)

cc_library(
    name = "fixture",
    hdrs = ["fixture.h"],
    deps = [
        ":site",
        "//tests/cli:fixture",
        "//tests/harness:oracle",
        "//tests/service:fixture",
        "@deps//:absl",
    ],
)

cc_test(
    name = "sites_test",
    srcs = [
        "hand_over_test.cc",
        "receiving_test.cc",
        "recovery_test.cc",
        "reports_test.cc",
    ],
    data = [
        "//docs:sites.md",
    ],
    shard_count = 2,
    deps = [
        ":fixture",
        "//tests/harness:client",
        "//tests/harness:system",
        "//tests/interop:guide",
        "@deps//:absl",
    ],
)

# Run tests/custody/install-tools first.
cc_test(
    name = "anchor_test",
    srcs = ["anchor_test.cc"],
    data = [
        "//docs:runbook.md",
        "//tests/custody:schema_5",
    ],
    tags = [
        "manual",
        "tools",
    ],
    deps = [
        ":fixture",
        "//tests/harness:authority",
        "//tests/harness:client",
    ],
)
