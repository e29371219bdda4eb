# The way into storage, which alone picks leaves and holds secrets.
# No type in the headers that the service sees gives out a Secret or a Signer.

package(default_visibility = [
    "//bench:__subpackages__",
    "//service:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "store",
    srcs = ["store.cc"],
    hdrs = ["store.h"],
    deps = [
        "//base:thread",
        "//storage/custody",
        "//storage/events",
        "//storage/keys",
        "//storage/ledger",
        "//storage/types",
        "//storage/witness",
    ],
)
