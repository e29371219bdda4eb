# The commands of approvers and auditors.
# They read what others have written, so they show all of it as plain text.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "offline_audit",
    srcs = ["offline_audit.cc"],
    hdrs = ["offline_audit.h"],
    deps = [
        ":exports",
        ":signature_folder",
        "//base:armor",
        "//base:crypto",
        "//cli/shell:files",
        "//cli/shell:json",
        "//core/schemes:registry",
        "//formats:signature",
        "//proto:messages",
        "@deps//:absl",
    ],
)

cc_library(
    name = "oversight",
    srcs = [
        "approval.cc",
        "audit_check.cc",
        "audit_events.cc",
        "audit_export.cc",
        "key_confirm.cc",
    ],
    hdrs = ["commands.h"],
    deps = [
        ":evidence",
        ":export_signature",
        ":file_forms",
        ":ledger_command",
        ":offline_audit",
        ":report",
        ":site_audit",
        "//base:armor",
        "//cli/commands:key_text",
        "//cli/commands:label_option",
        "//cli/commands:signature_text",
        "//cli/shell:console",
        "//cli/shell:files",
        "//cli/shell:json",
        "//cli/shell:parser",
        "//formats/pki:fields",
        "//formats/pki:signed_part",
        "@deps//:absl",
    ],
)

cc_library(
    name = "export_signature",
    srcs = ["export_signature.cc"],
    hdrs = ["export_signature.h"],
    deps = [
        "//cli/commands:file_source",
        "//cli/shell:files",
        "//client",
        "//core:verifier",
        "//formats:signature",
        "//proto:limits",
    ],
)

cc_library(
    name = "file_forms",
    srcs = ["file_forms.cc"],
    hdrs = ["file_forms.h"],
    deps = [
        "//base:crypto",
        "//cli/shell:files",
        "//core:algorithm",
        "//core:framing",
        "//formats:digest",
        "//formats/pki:cms",
        "//formats/pki:signed_part",
    ],
)

cc_library(
    name = "ledger_command",
    hdrs = ["ledger_command.h"],
    deps = [
        "//cli/commands:key_text",
        "//cli/shell:console",
        "@deps//:absl",
    ],
)

cc_library(
    name = "report",
    srcs = ["report.cc"],
    hdrs = ["report.h"],
    deps = [
        "//cli/shell:console",
        "//cli/shell:files",
        "//cli/shell:json",
        "//cli/shell:parser",
        "@deps//:absl",
        "@deps//:protobuf",
    ],
)

cc_library(
    name = "exports",
    srcs = ["exports.cc"],
    hdrs = ["exports.h"],
    deps = [
        "//base:armor",
        "//cli/shell:files",
        "//cli/shell:json",
        "//core:algorithm",
        "//proto:messages",
        "@deps//:absl",
    ],
)

cc_library(
    name = "site_audit",
    srcs = ["site_audit.cc"],
    hdrs = ["site_audit.h"],
    deps = [":exports"],
)

cc_library(
    name = "evidence",
    srcs = ["evidence.cc"],
    hdrs = ["evidence.h"],
    deps = [
        ":exports",
        ":signature_folder",
        "//base:crypto",
        "//cli/commands:key_text",
        "//cli/shell:console",
        "//cli/shell:session",
        "//formats:signature",
        "//proto:messages",
    ],
)

cc_library(
    name = "signature_folder",
    srcs = ["signature_folder.cc"],
    hdrs = ["signature_folder.h"],
    deps = ["@deps//:absl"],
)
