"""Adds the PostgreSQL server that `leafkeepd serve --dev` runs in the image."""

import os
import shutil
import subprocess
from pathlib import Path

from bundle import copy_binary, copy_licenses, libraries_of, toolchain

IN_THE_IMAGE = Path("/opt/leafkeep/postgresql")
LIBRARIES = "$ORIGIN/../../lib"
NOBODY = 65534
NEW_CLUSTER = "--auth=trust --username=leafkeep --encoding=UTF8 --no-locale --no-sync"


def add_postgresql(tree: Path) -> None:
    """Fills `tree`/postgresql with a server and a new cluster. Every user must reach `tree`."""
    prefix, home = toolchain(), tree / "postgresql"
    programs = [prefix / "bin/postgres", prefix / "bin/initdb"]
    needed = {library for program in programs for library in libraries_of(program, prefix)}
    missing = {library for library in needed if not (tree / "lib" / library.name).exists()}
    for library in missing:
        copy_binary(library, tree / "lib", prefix)
    copy_server(programs, home, home)
    copy_licenses({*missing, *programs}, prefix, home / "bundled")

    share = home / "share"
    shutil.copytree(prefix / "share/timezonesets", share / "timezonesets")
    shutil.copytree(prefix / "share/tsearch_data", share / "tsearch_data")
    (share / "extension").mkdir()
    for pattern in ("*.bki", "*.sample", "*.sql", "sql_features.txt", "extension/plpgsql*"):
        for file in (prefix / "share").glob(pattern):
            shutil.copy(file, share / file.relative_to(prefix / "share"))
    make_cluster(home)
    (home / "bin/initdb").unlink()
    copy_server(programs[:1], home, IN_THE_IMAGE)


def copy_server(programs: list[Path], home: Path, place: Path) -> None:
    """The copies work only once `home` is at `place`."""
    prefix = toolchain()
    for file in [*programs, prefix / "lib/plpgsql.so", prefix / "lib/dict_snowball.so"]:
        copy_binary(file, home / file.parent.name, prefix, LIBRARIES, {b"": bytes(place)})
        (home / file.parent.name / file.name).chmod(0o755)


def make_cluster(home: Path) -> None:
    cluster = home / "cluster"
    cluster.mkdir()
    user = NOBODY if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    if user is not None:
        os.chown(cluster, user, user)
    command = [str(home / "bin/initdb"), f"--pgdata={cluster}", *NEW_CLUSTER.split()]
    subprocess.run(
        command, user=user, cwd=home, env={"TZ": "GMT"}, stdout=subprocess.DEVNULL, check=True
    )
