# What the Patroni test runs on. tests/custody/install-tools adds Patroni itself, from PyPI.
channels: [conda-forge]
dependencies:
  - etcd=3.4.16
  - python=3.12
