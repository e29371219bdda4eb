# What tests/clients/run needs for the example clients and the completion scripts.
channels: [conda-forge]
dependencies:
  - python=3.13
  - go-nocgo=1.26
  - grpcurl=1.9.3
  - fish=4.6
  - zsh=5.9
