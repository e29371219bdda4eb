# Handing a range of a key's leaves to another installation, by files alone.
# It is the only way in which a secret leaves storage, sealed, and no RPC reaches it.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "sites",
    deps = [
        "//base:armor",
        "//base:crypto",
        "//base:openssl",
        "//core:secret",
        "//storage/custody",
        "//storage/kek",
        "//storage/keys",
        "//storage/rules",
        "//storage/types",
        "@deps//:absl",
        "@deps//:crypto",
    ],
)

# What the service may see.
cc_library(
    name = "api",
    hdrs = [
        "package.h",
        "sites.h",
    ],
    visibility = [
        "//service:__subpackages__",
        "//storage:__subpackages__",
    ],
    deps = [
        ":sites",
        "//base:crypto",
        "//storage/types",
        "@deps//:absl",
    ],
)
