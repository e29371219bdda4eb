# The commands of approvers and auditors.
# They read what others have written, so they show all of it as plain text.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "audit",
    deps = [
        "//base:armor",
        "//base:crypto",
        "//cli/commands",
        "//cli/shell",
        "//client",
        "//client:errors",
        "//companions",
        "//core:algorithm",
        "//core:framing",
        "//core:verifier",
        "//core/schemes:registry",
        "//formats:cose",
        "//formats:digest",
        "//formats:images",
        "//formats:signature",
        "//formats/pki",
        "//proto:labels",
        "//proto:limits",
        "//proto:messages",
        "@deps//:absl",
        "@deps//:protobuf",
    ],
)
