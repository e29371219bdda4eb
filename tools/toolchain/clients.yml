# For the Go and Python clients, and for what tests/clients/run tries beside them.
channels: [conda-forge]
dependencies:
  - python=3.13
  - go-nocgo=1.26
  - grpcurl=1.9.3
  - fish=4.6
  - zsh=5.9
