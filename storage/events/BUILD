# The record of all that is done besides signing: its table, its key and its audit.

load("//tools:package.bzl", "above", "joined_library")

package(default_visibility = above())

joined_library(
    name = "events",
    deps = [
        "//core:mutex",
        "//core:status",
        "//proto:labels",
        "//storage/postgres",
        "//storage/tables",
        "//storage/types",
        "//storage/witness",
        "@deps//:absl",
    ],
)

# What the service may see.
cc_library(
    name = "api",
    hdrs = [
        "audit_event.h",
        "event_audit.h",
    ],
    visibility = [
        "//service:__subpackages__",
        "//storage:__subpackages__",
    ],
    deps = [
        ":events",
        "//proto:labels",
        "//storage/types",
        "@deps//:absl",
    ],
)
