"""A shared library that needs only glibc, and exports only its entry points."""

load("//tools:static_library.bzl", "static_library")

def plugin(name, library, entry_points):
    """Links what `entry_points` reach, with a C++ runtime of its own.

    It links through an archive, which leaves out the flags of Abseil and OpenSSL. So the link fails
    if an entry point can reach either.

    Args:
      name: the file to make.
      library: the cc_library that has the entry points.
      entry_points: their names.
    """
    static_library(name = "archive", library = library, out = "libplugin.a")
    native.genrule(
        name = "exports",
        outs = ["exports.lds"],
        cmd = "echo '{ global: %s; local: *; };' >$@" % "; ".join(entry_points),
    )
    native.cc_binary(
        name = name,
        srcs = [":archive"],
        additional_linker_inputs = [":exports"],
        linkopts = ["-Wl,--undefined=" + symbol for symbol in entry_points] + [
            "-Wl,--version-script=$(location :exports),--gc-sections",
            "-Wl,-Bsymbolic",  # Another module in the process has entry points of the same names.
            "-Wl,-z,defs,-z,nodelete",  # Its handlers of fork stay for the life of the process.
            "-Wl,-soname," + name,
            "-static-libgcc",
            "-l:libstdc++.a",
            "-ldl",
            "-pthread",
        ],
        linkshared = True,
        visibility = ["//visibility:public"],
    )
