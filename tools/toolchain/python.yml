# For the benchmark scripts, and to check all Python.
channels: [conda-forge]
dependencies:
  - python=3.12
  - matplotlib-base=3.10
  - mypy=1.20.0
  - ruff=0.16.9
