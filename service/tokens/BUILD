# OIDC bearer tokens: their issuers' keys, and the check that turns a token into a caller.
# Keys are fetched in the background, so a call never waits for an issuer.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "tokens",
    deps = [
        "//base:armor",
        "//base:bearer_token",
        "//base:crypto",
        "//base:file",
        "//base:instant",
        "//base:thread",
        "//base:wakeup",
        "//core:bytes",
        "//core:mutex",
        "//service/access",
        "@deps//:absl",
        "@deps//:curl",
        "@deps//:ssl",
    ],
)
