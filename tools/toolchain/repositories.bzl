"""Repositories that let the build run without downloading anything."""

def _forwarding(rules):
    return "".join(["def {0}(**kwargs):\n    native.{0}(**kwargs)\n".format(r) for r in rules])

def _ignoring(rules):
    return "".join(["def {}(**_kwargs):\n    pass\n".format(r) for r in rules])

# Bazel's implicit WORKSPACE fetches these rule sets unless they are already declared.
_STAND_INS = {
    "bazel_skylib": {"bzl_library.bzl": _ignoring(["bzl_library"])},
    "remote_coverage_tools": {"BUILD": "".join([
        'filegroup(name = "{}", visibility = ["//visibility:public"])\n'.format(name)
        for name in ["coverage_report_generator", "lcov_merger"]
    ])},
    "rules_cc": {
        "cc/BUILD": "",
        "cc/defs.bzl": _forwarding(["cc_binary", "cc_library", "cc_toolchain", "cc_toolchain_suite"]),
    },
    "rules_java": {
        "java/BUILD": "",
        "java/defs.bzl": _forwarding(["java_binary", "java_import", "java_library", "java_runtime", "java_toolchain"]),
    },
    "rules_python": {
        "python/BUILD": "",
        "python/defs.bzl": _ignoring(["py_binary", "py_library", "py_test"]),
    },
}

def _stand_in_impl(ctx):
    for path, content in ({"BUILD": ""} | ctx.attr.files).items():
        ctx.file(path, content)

_stand_in = repository_rule(_stand_in_impl, attrs = {"files": attr.string_dict()})

def stand_ins():
    """Declares a minimal local version of each rule set that Bazel would download."""
    for name, files in _STAND_INS.items():
        _stand_in(name = name, files = files)

def library(packages = [], linkopts = [], includes = [], users = None):
    """Describes one target of `installed_libraries`.

    Args:
      packages: pkg-config names.
      linkopts: flags for libraries that have no pkg-config file.
      includes: linked folders of headers that the compiler does not find by itself.
      users: folders that may depend on it, besides tests and bench. Default: all.

    Returns:
      A value for the `libraries` attribute.
    """
    return json.encode({"includes": includes, "linkopts": linkopts, "packages": packages, "users": users})

def _run(ctx, command):
    result = ctx.execute(command)
    if result.return_code != 0:
        fail("`{}` failed. Build with tools/bazel.\n{}".format(" ".join(command), result.stderr))
    return [word for word in result.stdout.strip().split(" ") if word]

def _installed_libraries_impl(ctx):
    protoc = ctx.which("protoc")
    if not protoc:
        fail("protoc is not on PATH. Build with tools/bazel.")
    prefix = protoc.dirname.dirname
    ctx.symlink(protoc, "protoc")
    ctx.symlink(prefix.get_child("bin/grpc_cpp_plugin"), "grpc_cpp_plugin")
    ctx.symlink(prefix.get_child("include/p11-kit-1"), "p11-kit-1")
    google_rpc = _run(ctx, ["find", str(prefix) + "/lib", "-name", "error_details.proto", "-print", "-quit"])
    for name in ["error_details.proto", "status.proto"]:
        ctx.symlink(ctx.path(google_rpc[0]).dirname.get_child(name), "google/rpc/" + name)

    build = ['exports_files(glob(["**"]))']
    for name, encoded in ctx.attr.libraries.items():
        spec = json.decode(encoded)
        flags = _run(ctx, ["pkg-config", "--cflags", "--libs"] + spec["packages"]) if spec["packages"] else []
        users = spec["users"] and spec["users"] + ["bench", "tests"]
        build.append("cc_library(name = {}, hdrs = glob({}), includes = {}, defines = {}, linkopts = {}, visibility = {})".format(
            repr(name),
            [folder + "/**" for folder in spec["includes"]],
            spec["includes"],
            {flag[2:]: None for flag in flags if flag.startswith("-D")}.keys(),
            spec["linkopts"] + [flag for flag in flags if flag.startswith("-l") or flag == "-pthread"],
            ["@//{}:__subpackages__".format(user) for user in users] if users else ["//visibility:public"],
        ))
    ctx.file("BUILD", "\n".join(build) + "\n")

installed_libraries = repository_rule(
    _installed_libraries_impl,
    doc = "Wraps the toolchain's libraries, whose headers and folder its compiler already knows.",
    attrs = {"libraries": attr.string_dict()},
    environ = ["CC", "PKG_CONFIG_PATH"],
)
