"""Writes leafkeep.tar.gz and leafkeep.deb, or installs the same files. It needs no dpkg."""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path

from bundle import bundle, copy_public_cas
from postgresql import add_postgresql
from verifier import add_c_verifier, add_verifier

SYSTEM = Path(__file__).parent / "system"

# The folders, under a prefix's folder of libraries, in which other programs look for each.
PLUGIN_FOLDERS = {"leafkeep.so": "ossl-modules", "libleafkeep-pkcs11.so": "pkcs11"}
# What a program prints about itself, and where under `share` that is looked for.
USAGE_FILES = {
    "manual": "man/man1/{}.1",
    "completion bash": "bash-completion/completions/{}",
    "completion fish": "fish/vendor_completions.d/{}.fish",
    "completion zsh": "zsh/site-functions/_{}",
}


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


def replace(source: Path, target: Path) -> None:
    """Copies a file in such a way that a program which is running keeps the old one."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    shutil.copy(source, target, follow_symlinks=False)


def link(name: Path, target: Path) -> None:
    name.parent.mkdir(parents=True, exist_ok=True)
    name.unlink(missing_ok=True)
    name.symlink_to(os.path.relpath(target, name.parent))


def add_usage(programs: list[Path], share: Path) -> None:
    for program in programs:
        for command, place in USAGE_FILES.items():
            file = share / place.format(program.name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(subprocess.check_output([program, *command.split()], env={}))


def install(tree: Path, verifier: Path, prefix: Path, lib: str = "lib") -> None:
    """Keeps the bundled libraries out of the prefix's lib, where other programs would load them."""
    places = {
        tree / "bin": "lib/leafkeep/bin",
        tree / "lib": "lib/leafkeep/lib",
        tree / "share": "share",
        verifier: ".",
    }
    for folder, place in places.items():
        for file in filter(Path.is_file, folder.rglob("*")):
            replace(file, prefix / place / file.relative_to(folder))
    for program in (tree / "bin").iterdir():
        link(prefix / "bin" / program.name, prefix / "lib/leafkeep/bin" / program.name)
    for plugin, place in PLUGIN_FOLDERS.items():
        link(prefix / lib / place / plugin, prefix / "lib/leafkeep/lib" / plugin)


def write_deb(tree: Path, verifier: Path, version: str, work: Path, out: Path) -> None:
    root, control = work / "root", work / "control"
    install(tree, verifier, root / "usr", lib="lib/x86_64-linux-gnu")
    (root / "usr/share/zsh/site-functions").rename(root / "usr/share/zsh/vendor-completions")
    shutil.rmtree(root / "usr/share/leafkeep/systemd")
    copy_into(root / "etc/leafkeep", [SYSTEM / "leafkeepd.env"])
    copy_into(root / "lib/systemd/system", [SYSTEM / "leafkeepd.service"])
    copy_into(root / "usr/lib/tmpfiles.d", [SYSTEM / "leafkeepd.conf"])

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
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--out", type=Path, help="the folder for the two packages")
    where.add_argument("--prefix", type=Path, help="install here instead")
    parser.add_argument("--verifier", type=Path, nargs=2, required=True, help="archive and header")
    parser.add_argument("--c-verifier", type=Path, nargs=2, required=True, help="likewise")
    for files in ("--programs", "--plugins", "--protos", "--monitoring"):
        parser.add_argument(files, type=Path, nargs="+", required=True)
    args = parser.parse_args()

    os.umask(0o022)
    version = subprocess.check_output([args.programs[0], "--version"], text=True).split()[1]
    with tempfile.TemporaryDirectory() as work:
        tree, verifier = Path(work, "tree"), Path(work, "verifier")
        bundle(args.programs, args.plugins, tree)
        add_usage(args.programs, tree / "share")
        share = tree / "share/leafkeep"
        copy_into(share / "proto/leafkeep/v1", args.protos)
        copy_into(share / "monitoring", args.monitoring)
        copy_into(share / "systemd", SYSTEM.glob("leafkeepd.*"))
        add_verifier(args.verifier[0], args.verifier[1], version, verifier)
        add_c_verifier(args.c_verifier[0], args.c_verifier[1], version, verifier)
        if args.prefix is None:
            write_deb(tree, verifier, version, Path(work), args.out / "leafkeep.deb")
            shutil.copytree(verifier, tree, symlinks=True, dirs_exist_ok=True)
            copy_public_cas(share / "certs")
            Path(work).chmod(0o755)
            add_postgresql(tree)
            archive(tree, "leafkeep", args.out / "leafkeep.tar.gz")
            return
        try:
            install(tree, verifier, args.prefix)
        except OSError as error:
            sys.exit(f"Cannot install into {args.prefix}: {error}")
        print(f"Installed leafkeep and leafkeepd into {args.prefix / 'bin'}.")


if __name__ == "__main__":
    main()
