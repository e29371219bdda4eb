# The Bazel wrappers, the linters and the demo.
# CONTRIBUTING.md says how to use them.

exports_files(["demo.sh"])

config_setting(
    name = "file_by_file",
    define_values = {"file_by_file": "true"},
    visibility = ["//visibility:public"],
)
