# The Bazel wrappers, the linters and the demo.
# CONTRIBUTING.md says how to use them.

exports_files(["demo.sh"])
