"""Writes leafkeep.tar.gz and leafkeep.deb. It needs no dpkg, so any Linux can build both."""

import argparse
import gzip
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path

from bundle import bundle

SYSTEM = Path(__file__).parent / "system"


def copy_into(folder: Path, files: Iterable[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(file, folder)


def normalize(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """Leaves nothing of who built the archive, or when."""
    entry.mode = 0o755 if entry.isdir() or entry.mode & 0o100 else 0o644
    entry.mtime = 1_000_000_000
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = "root"
    return entry


def archive(folder: Path, name: str, out: Path) -> Path:
    with (
        gzip.GzipFile(out, "wb", compresslevel=1, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w", format=tarfile.GNU_FORMAT) as tar,
    ):
        tar.add(folder, name, filter=normalize)
    return out


def write_deb(tree: Path, version: str, work: Path, out: Path) -> None:
    """Moves the files of `tree` to their places in a Debian system."""
    root, control = work / "root", work / "control"
    copy_into(root / "etc/leafkeep", [SYSTEM / "leafkeepd.env"])
    copy_into(root / "lib/systemd/system", [SYSTEM / "leafkeepd.service"])
    shutil.rmtree(tree / "share/leafkeep/systemd")
    shutil.move(tree / "share", root / "usr/share")
    home = Path(shutil.move(tree, root / "usr/lib/leafkeep"))
    (root / "usr/bin").mkdir()
    for program in (home / "bin").iterdir():
        (root / "usr/bin" / program.name).symlink_to(f"../lib/leafkeep/bin/{program.name}")

    copy_into(control, (SYSTEM / "debian").iterdir())
    kib = sum(path.lstat().st_size for path in root.rglob("*")) // 1024
    fields = (SYSTEM / "debian/control").read_text()
    (control / "control").write_text(fields.format(version=version, kib=kib))

    (work / "debian-binary").write_text("2.0\n")
    members = [
        work / "debian-binary",
        archive(control, ".", work / "control.tar.gz"),
        archive(root, ".", work / "data.tar.gz"),
    ]
    subprocess.check_call(["ar", "rcD", out, *members])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    for files in ("--programs", "--protos", "--monitoring"):
        parser.add_argument(files, type=Path, nargs="+", required=True)
    args = parser.parse_args()

    version = subprocess.check_output([args.programs[0], "--version"], text=True).split()[1]
    with tempfile.TemporaryDirectory() as work:
        tree = Path(work, "tree")
        bundle(args.programs, tree)
        share = tree / "share/leafkeep"
        copy_into(share / "proto/leafkeep/v1", args.protos)
        copy_into(share / "monitoring", args.monitoring)
        copy_into(share / "systemd", SYSTEM.glob("leafkeepd.*"))
        archive(tree, "leafkeep", args.out / "leafkeep.tar.gz")
        write_deb(tree, version, Path(work), args.out / "leafkeep.deb")


if __name__ == "__main__":
    main()
