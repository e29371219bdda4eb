"""A package's library, and the order of the packages."""

# From the top down, as in docs/architecture.md.
_BLOCKS = [
    ["cli", "cli/audit", "cli/commands", "cli/speed", "cli/shell"],
    ["service/commands", "service", "service/dev", "service/http", "service/rpc", "service/wire", "service/telemetry", "service/tokens", "service/access"],
    [
        "storage",
        "storage/maintenance",
        "storage/sites",
        "storage/ledger",
        "storage/keys",
        "storage/custody",
        "storage/approvals",
        "storage/events",
        "storage/trees",
        "storage/tables",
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

def joined_library(name, srcs = None, hdrs = None, apart = [], copts = [], **kwargs):
    """A cc_library whose sources are compiled as one, since most of a small file's time goes to its headers.

    So two of them cannot each have a private name alike. --config=edit compiles them one by one.

    Args:
      name: of the library.
      srcs: by default, all of the package's but its tests.
      hdrs: by default, all of the package's.
      apart: sources to compile by themselves, because a test links another in their place.
      copts: as for cc_library.
      **kwargs: the rest of cc_library's arguments.
    """
    joined = srcs or native.glob(["*.cc"], exclude = ["*_test.cc"] + apart)
    native.genrule(
        name = name + "_joined",
        outs = [name + "_joined.cc"],
        cmd = "printf '#include \"{}/%s\"\\n' {} > $@".format(native.package_name(), " ".join([file for file in joined if file.endswith(".cc")])),
    )
    native.cc_library(
        name = name,
        srcs = apart + select({"//tools:file_by_file": joined, "//conditions:default": [name + "_joined.cc"]}),
        hdrs = native.glob(["*.h"]) if hdrs == None else hdrs,
        textual_hdrs = joined,
        copts = copts + ["-Wno-subobject-linkage"],  # It takes an included source for a header.
        **kwargs
    )
