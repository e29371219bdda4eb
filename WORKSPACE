workspace(name = "leafkeep")

load("//tools/toolchain:repositories.bzl", "installed_libraries", "library", "stand_ins")

stand_ins()

# Versions are pinned in tools/toolchain/cxx.yml. `users` keeps I/O and OpenSSL out of core.
installed_libraries(
    name = "deps",
    libraries = {
        "absl": library(packages = [
            "absl_cleanup",
            "absl_flat_hash_map",
            "absl_status",
            "absl_statusor",
            "absl_str_format",
            "absl_strings",
            "absl_time",
        ]),
        "absl_log": library(
            packages = [
                "absl_log_globals",
                "absl_log_initialize",
                "absl_log_sink_registry",
            ],
            users = [
                "cli",
                "service",
            ],
        ),
        "benchmark": library(
            packages = ["benchmark"],
            users = ["bench"],
        ),
        "crc32c": library(
            packages = ["absl_crc32c"],
            users = [
                "cli",
                "service",
            ],
        ),
        "crypto": library(
            packages = ["libcrypto"],
            users = [
                "cli",
                "formats",
                "proto",
                "service",
                "storage",
            ],
        ),
        "grpc": library(
            packages = ["grpc++"],
            users = [
                "cli",
                "proto",
                "service",
            ],
        ),
        # Nothing refers to this library by name: loading it registers the service.
        "grpc_reflection": library(
            linkopts = ["-Wl,--push-state,--no-as-needed,-lgrpc++_reflection,--pop-state"],
            users = ["service"],
        ),
        "gtest": library(packages = ["gmock"]),
        "gtest_main": library(packages = ["gmock_main"]),
        "libpq": library(
            linkopts = ["-lpq"],
            users = ["storage"],
        ),
        "p11_kit": library(
            includes = ["p11-kit-1"],
            linkopts = ["-lp11-kit"],
            users = ["storage"],
        ),
        "prometheus": library(
            linkopts = ["-lprometheus-cpp-core"],
            users = ["service"],
        ),
        "protobuf": library(
            packages = ["protobuf"],
            users = [
                "cli",
                "proto",
                "service",
            ],
        ),
    },
)

# Only --config=constant_time reads this, so other builds need no Valgrind.
new_local_repository(
    name = "valgrind",
    build_file_content = """cc_library(
    name = "valgrind",
    hdrs = ["memcheck.h", "valgrind.h"],
    include_prefix = "valgrind",
    visibility = ["@//core:__pkg__"],
)""",
    path = "/usr/include/valgrind",
)
