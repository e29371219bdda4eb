# What tools/lint runs. clang-tidy needs clang's own headers.
channels: [conda-forge]
dependencies:
  - clang=22.1
  - clang-tools=22.1
  - buildifier=8.5.1
  - buf=1.66.0
  - shellcheck=0.11
  - actionlint=1.7.12
