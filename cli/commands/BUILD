# The commands of leafkeep, with one file for each family of them.
# The other files hold what several commands share, or one that is long.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "commands",
    deps = [
        "//base:armor",
        "//base:crypto",
        "//base:days",
        "//base:file",
        "//base:hide_memory",
        "//base:openssl",
        "//cli/shell",
        "//client",
        "//client:errors",
        "//client/plugin:frames",
        "//companions",
        "//companions:sets",
        "//core:framing",
        "//core:mutex",
        "//core:verifier",
        "//formats:cose",
        "//formats:der",
        "//formats:digest",
        "//formats:identifiers",
        "//formats:keys",
        "//formats:last_signature",
        "//formats:signature",
        "//formats/pki",
        "//proto:algorithm_message",
        "//proto:labels",
        "//proto:limits",
        "//proto:messages",
        "@deps//:absl",
        "@deps//:crc32c",
        "@deps//:grpc",
    ],
)
