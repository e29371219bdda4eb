# The commands of leafkeep, with one file for each family of them.
# The other files hold what several commands share, or one that is long.

load("//tools:layers.bzl", "above")

package(default_visibility = above())

cc_library(
    name = "commands",
    srcs = [
        "algorithms.cc",
        "bench.cc",
        "cert_verify.cc",
        "key_generation.cc",
        "key_lifecycle.cc",
        "key_view.cc",
        "sign.cc",
        "verify.cc",
    ],
    hdrs = ["commands.h"],
    deps = [
        ":cert",
        ":file_source",
        ":key_text",
        ":label_option",
        ":load",
        ":message_options",
        ":queue_watch",
        ":signature_text",
        "//base:hide_memory",
        "//cli/shell:console",
        "//cli/shell:files",
        "//cli/shell:json",
        "//cli/shell:parser",
        "//client",
        "//client:errors",
        "//core:verifier",
        "//formats:identifiers",
        "//formats:keys",
        "//formats:last_signature",
        "//formats:signature",
        "//formats/pki:chain",
        "//formats/pki:cms_reader",
        "//proto:algorithm_message",
        "//proto:limits",
        "//proto:messages",
        "@deps//:absl",
    ],
)

cc_library(
    name = "cert",
    srcs = ["cert.cc"],
    hdrs = ["cert.h"],
    deps = [
        ":key_text",
        ":label_option",
        ":signature_text",
        "//base:crypto",
        "//cli/shell:console",
        "//cli/shell:files",
        "//cli/shell:json",
        "//cli/shell:parser",
        "//client",
        "//client:errors",
        "//core:framing",
        "//formats:der",
        "//formats/pki:cms",
        "//formats/pki:crl",
        "//formats/pki:fields",
        "//formats/pki:x509",
        "//proto:limits",
        "@deps//:absl",
    ],
)

cc_library(
    name = "key_text",
    srcs = ["key_text.cc"],
    hdrs = ["key_text.h"],
    deps = [
        "//cli/shell:console",
        "//cli/shell:parser",
        "//client",
        "//proto:messages",
        "@deps//:absl",
    ],
)

cc_library(
    name = "load",
    srcs = ["load.cc"],
    hdrs = ["load.h"],
    deps = [
        "//cli/shell:console",
        "//client",
        "//core:mutex",
        "//proto:messages",
        "@deps//:grpc",
    ],
)

cc_library(
    name = "message_options",
    srcs = ["message_options.cc"],
    hdrs = ["message_options.h"],
    deps = [
        "//cli/shell:console",
        "//cli/shell:files",
        "//cli/shell:json",
        "//cli/shell:parser",
        "//core:framing",
        "//formats:digest",
    ],
)

cc_library(
    name = "signature_text",
    srcs = ["signature_text.cc"],
    hdrs = ["signature_text.h"],
    deps = [
        "//cli/shell:console",
        "//cli/shell:json",
        "//client",
        "@deps//:crc32c",
    ],
)

cc_library(
    name = "queue_watch",
    hdrs = ["queue_watch.h"],
)

cc_library(
    name = "label_option",
    hdrs = ["label_option.h"],
    deps = [
        "//cli/shell:parser",
        "//proto:labels",
    ],
)

cc_library(
    name = "file_source",
    hdrs = ["file_source.h"],
    deps = [
        "//cli/shell:files",
        "//client",
    ],
)
