# The pinned toolchains, and the repository rules that hand them to Bazel.
# Nothing is downloaded by Bazel itself.

platform(
    name = "aarch64",
    constraint_values = [
        "@platforms//cpu:aarch64",
        "@platforms//os:linux",
    ],
)
