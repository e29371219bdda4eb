# The newest OpenSSL that the provider is tried with.
channels: [conda-forge]
dependencies:
  - openssl=4.0.1
