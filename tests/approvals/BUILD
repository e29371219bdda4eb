# Approvals, labels and events, on two replicas under mutual TLS.
# One test speaks gRPC, and the other runs leafkeep as approvers and auditors would.

package(default_testonly = True)

cc_test(
    name = "rpc_test",
    srcs = [
        "admin_test.cc",
        "events_test.cc",
        "fixture.h",
        "labels_test.cc",
        "signing_test.cc",
    ],
    data = ["//service:leafkeepd"],
    shard_count = 2,
    deps = [
        "//proto:approval_id",
        "//proto:errors",
        "//tests/harness:authority",
        "//tests/harness:client",
        "//tests/harness:system",
        "//tests/service:fixture",
        "@deps//:absl",
        "@deps//:gtest_main",
    ],
)

cc_test(
    name = "cli_test",
    srcs = [
        "cli_test.cc",
        "release_test.cc",
    ],
    data = [
        "//client/openssl:leafkeep.so",
        "//docs/guides:two-approvals.md",
        "//tests/harness:shifted_clock.so",
    ],
    shard_count = 2,
    deps = [
        "//tests/access:issuer",
        "//tests/cli:fixture",
        "//tests/harness:authority",
        "//tests/interop:guide",
        "@deps//:absl",
    ],
)
