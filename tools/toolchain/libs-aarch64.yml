# What tools/bazel-aarch64 links. The verifier needs only Abseil; the rest is for its tests.
channels: [conda-forge]
dependencies:
  - libabseil=20260107.1
  - libiconv=1.18
  - libsodium=1.0.20
  - nlohmann_json=3.12.0
  - openssl=3.6.*
