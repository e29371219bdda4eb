# The compiler and every library that the programs, tests and benchmarks link.
channels: [conda-forge]
dependencies:
  - gxx=15.3.0
  - binutils=2.46.1
  - sysroot_linux-64=2.28
  - pkg-config=0.29.2
  - patchelf=0.19.2
  - libgrpc=1.83.1
  - libprotobuf=7.35.1
  - libabseil=20260526.0
  - googleapis-common-protos=1.75.5
  - prometheus-cpp=1.3.0
  - cpp-httplib=0.43.2
  - openssl=3.5.*
  - libpq=18.6
  - postgresql=18.6
  - p11-kit=0.26.5
  - libiconv=1.18
  - libsodium=1.0.22
  - cli11=2.7.2
  - indicators=2.3
  - nlohmann_json=3.12.0
  - gtest=1.17.0
  - gmock=1.17.0
  - benchmark=1.9.5
