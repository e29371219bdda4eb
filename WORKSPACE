workspace(name = "leafkeep")

load("//tools/toolchain:repositories.bzl", "installed_libraries", "library", "stand_ins")

stand_ins()

# Versions are pinned in tools/toolchain/cxx.yml. `users` keeps I/O and OpenSSL out of core.
installed_libraries(
    name = "deps",
    libraries = {
        "absl": library(packages = [
            "absl_cleanup",
            "absl_cord",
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
        "cbor": library(
            linkopts = ["-lcbor"],
            users = ["formats"],
        ),
        "crc32c": library(
            linkopts = ["-lcrc32c"],
            users = [
                "cli",
                "client",
                "service",
            ],
        ),
        "crypto": library(
            packages = ["libcrypto"],
            users = [
                "base",
                "cli",
                "client",
                "companions",
                "formats",
                "service",
                "storage/kek",
                "storage/sites",
            ],
        ),
        "curl": library(
            linkopts = ["-lcurl"],
            users = ["service/tokens"],
        ),
        "grpc": library(
            packages = ["grpc++"],
            users = [
                "cli",
                "client",
                "proto",
                "service",
            ],
        ),
        # Nothing refers to this library by name: loading it registers the service.
        "grpc_reflection": library(
            linkopts = ["-Wl,--push-state,--no-as-needed,-lgrpc++_reflection,--pop-state"],
            users = ["service/rpc"],
        ),
        "gtest": library(packages = ["gmock"]),
        "gtest_main": library(packages = ["gmock_main"]),
        "iconv": library(
            linkopts = ["-liconv"],
            users = ["base"],
        ),
        # Nothing refers to it by name either: loading it replaces malloc.
        "jemalloc": library(
            linkopts = ["-Wl,--push-state,--no-as-needed,-ljemalloc,--pop-state"],
            users = ["service"],
        ),
        "libpq": library(
            linkopts = ["-lpq"],
            users = ["storage/postgres"],
        ),
        "p11_kit": library(
            includes = ["p11-kit-1"],
            linkopts = ["-lp11-kit"],
            users = ["storage/kek"],
        ),
        "pkcs11_headers": library(
            includes = ["p11-kit-1"],
            users = ["client/pkcs11"],
        ),
        "prometheus": library(
            linkopts = ["-lprometheus-cpp-core"],
            users = ["service/telemetry"],
        ),
        "protobuf": library(
            packages = ["protobuf"],
            users = [
                "cli",
                "client",
                "proto",
                "service",
            ],
        ),
        "ssl": library(
            packages = [
                "libcrypto",
                "libssl",
            ],
            users = ["service"],
        ),
        "zlib": library(
            packages = ["zlib"],
            users = ["service/http"],
        ),
        "sodium": library(
            packages = ["libsodium"],
            users = ["base"],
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
