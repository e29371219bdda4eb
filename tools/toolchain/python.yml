# For the scripts of the benchmarks and the linter, and to check all Python.
channels: [conda-forge]
dependencies:
  - python=3.12
  - matplotlib-base=3.10
  - markdown-it-py=4
  - mypy=1.20.0
  - ruff=0.16.9
