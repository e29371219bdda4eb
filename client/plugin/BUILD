# The thin layer under the OpenSSL provider and the PKCS#11 module.
# It lives in others' processes, so it runs no gRPC, OpenSSL or Abseil: `leafkeep helper` does that.

package(default_visibility = [
    "//client:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "frames",
    srcs = ["frames.cc"],
    hdrs = ["frames.h"],
    visibility = [
        "//cli/commands:__pkg__",
        "//client:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [],
)

cc_library(
    name = "fork_lock",
    srcs = ["fork_lock.cc"],
    hdrs = ["fork_lock.h"],
    deps = ["//core:mutex"],
)

cc_library(
    name = "held_key",
    srcs = ["held_key.cc"],
    hdrs = ["held_key.h"],
    deps = [
        ":frames",
        ":helper",
        ":public_key",
    ],
)

cc_library(
    name = "helper",
    srcs = ["helper.cc"],
    hdrs = ["helper.h"],
    deps = [
        ":fork_lock",
        ":frames",
        ":outcome",
        ":spawn",
    ],
)

cc_library(
    name = "outcome",
    hdrs = ["outcome.h"],
    deps = [],
)

cc_library(
    name = "public_key",
    srcs = ["public_key.cc"],
    hdrs = ["public_key.h"],
    deps = [
        ":der",
        ":helper",
        "//companions:sets",
        "//core:bytes",
        "//core:framing",
        "//core/schemes:standard_sets",
        "//formats:identifiers",
    ],
)

cc_library(
    name = "spawn",
    srcs = ["spawn.cc"],
    hdrs = ["spawn.h"],
    deps = [":outcome"],
)

cc_library(
    name = "der",
    srcs = ["der.cc"],
    hdrs = ["der.h"],
    deps = ["//formats:der"],
)
