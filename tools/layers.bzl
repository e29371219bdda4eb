"""The order of the packages. Each is visible only to those above it, and to tests."""

# From the top down, as in docs/architecture.md.
_BLOCKS = [
    ["cli", "cli/access", "cli/oversight", "cli/commands", "cli/speed", "cli/shell"],
    ["service", "service/setup", "service/dev", "service/connect", "service/rpc", "service/wire", "service/http", "service/telemetry", "service/tokens", "service/access"],
    [
        "storage",
        "storage/sites",
        "storage/ledger",
        "storage/keys",
        "storage/acts",
        "storage/custody",
        "storage/trees",
        "storage/records",
        "storage/tables",
        "storage/anchor",
        "storage/witness",
        "storage/kek",
        "storage/postgres",
        "storage/rules",
        "storage/types",
    ],
]

def above():
    """The visibility of the calling package.

    Returns:
      The packages above it in its block, and the tests and benchmarks.
    """
    here = native.package_name()
    block = [block for block in _BLOCKS if here in block][0]
    higher = ["//{}:__pkg__".format(name) for name in block[:block.index(here)]]
    return higher + ["//bench:__subpackages__", "//tests:__subpackages__"]
