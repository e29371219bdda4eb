# What bench/run needs for its peers, besides Cargo and some of Debian's packages.
channels: [conda-forge]
dependencies:
  - go-nocgo=1.26
  - vault=2.0.1
