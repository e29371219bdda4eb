# Who did what, and who agreed: approvals, and the record of administrative acts.
# Each is checked or written in the transaction of the act itself.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "act",
    srcs = ["act.cc"],
    hdrs = ["act.h"],
    deps = [
        ":approval_gate",
        ":event_writer",
        "//storage/custody:locked_version",
        "//storage/tables:ledger_rows",
    ],
)

cc_library(
    name = "approval_cases",
    srcs = ["approval_cases.cc"],
    hdrs = ["approval_cases.h"],
    deps = [
        "//storage/custody",
        "//storage/custody:installation",
        "//storage/records:approval_rows",
        "//storage/records:own_key_rows",
        "//storage/rules:approval_moves",
        "//storage/tables:ledger_rows",
        "//storage/types:audit_event",
        "@deps//:absl",
    ],
)

cc_library(
    name = "approval_gate",
    srcs = ["approval_gate.cc"],
    hdrs = ["approval_gate.h"],
    deps = [
        ":approval_cases",
        ":event_writer",
        "//proto:approval_id",
        "//proto:limits",
        "//storage/records:approval_rows",
        "@deps//:absl",
    ],
)

cc_library(
    name = "event_writer",
    srcs = ["event_writer.cc"],
    hdrs = ["event_writer.h"],
    deps = [
        "//storage/custody",
        "//storage/postgres:migrations",
        "//storage/records:event_rows",
        "//storage/records:own_key_rows",
        "//storage/types:audit_event",
        "@deps//:absl",
    ],
)

cc_library(
    name = "approvals",
    srcs = ["approvals.cc"],
    hdrs = ["approvals.h"],
    visibility = above() + ["//service:__subpackages__"],
    deps = [
        ":approval_cases",
        ":event_writer",
        "//storage/records:approval_rows",
        "//storage/types:approval",
        "@deps//:absl",
    ],
)

cc_library(
    name = "event_audit",
    srcs = ["event_audit.cc"],
    hdrs = ["event_audit.h"],
    visibility = above() + ["//service:__subpackages__"],
    deps = [
        "//storage/custody",
        "//storage/records:event_rows",
        "//storage/records:own_key_rows",
        "//storage/types:audit_event",
    ],
)
