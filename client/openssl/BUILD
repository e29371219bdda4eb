# The OpenSSL provider. docs/plugins.md describes it.
# It uses OpenSSL's headers, and only the functions that the core hands it, so one file fits 3.0 to 4.0.

load("//client/plugin:plugin.bzl", "plugin")

cc_library(
    name = "provider",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//base:version",
        "//client/plugin:der",
        "//client/plugin:held_key",
        "//core:bytes",
        "//core:framing",
        "//core:secret",
        "@deps//:crypto",
    ],
)

plugin(
    name = "leafkeep.so",
    entry_points = ["OSSL_provider_init"],
    library = ":provider",
)
