# Bazel's package pins an older gRPC than ours, so it has a prefix of its own.
channels: [conda-forge]
dependencies:
  - bazel=7.7.1
  - openjdk=21
