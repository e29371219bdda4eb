# The compiler that tools/bazel-aarch64 runs.
channels: [conda-forge]
dependencies:
  - gxx_impl_linux-aarch64=15.2.0
  - sysroot_linux-aarch64=2.28
