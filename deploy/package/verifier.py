"""Lays out the verifier's libraries for C++ and for C, with their headers and pkg-config files."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from bundle import copy_binary, libraries_of, toolchain

PKG_CONFIG = """prefix=${{pcfiledir}}/../..
bundled=${{prefix}}/lib/leafkeep-verifier

Name: leafkeep-verifier
Description: Verifies hash-based signatures: LMS, HSS, XMSS, SLH-DSA and research schemes
Version: {version}
Cflags: -I${{prefix}}/include/leafkeep
Libs: ${{prefix}}/lib/{archive} {libraries} -Wl,-rpath,${{bundled}} -pthread
"""

C_PKG_CONFIG = """prefix=${{pcfiledir}}/../..

Name: leafkeep-verifier-c
Description: Verifies hash-based signatures from C, and needs only libc
Version: {version}
Cflags: -I${{prefix}}/include
Libs: -L${{prefix}}/lib -lleafkeep-verifier-c
"""


def libraries_under(archive: Path) -> list[Path]:
    """The toolchain's libraries that the archive needs: parts of Abseil, and the C++ runtime."""
    abseil = ["absl_cord", "absl_statusor", "absl_strings"]
    flags = subprocess.check_output(["pkg-config", "--libs", *abseil], text=True).split()
    with tempfile.NamedTemporaryFile() as linked:
        whole = ["-Wl,--whole-archive", str(archive), "-Wl,--no-whole-archive,--as-needed"]
        subprocess.check_call(["g++", "-shared", "-Wl,-z,defs", *whole, *flags, "-o", linked.name])
        return sorted(libraries_of(Path(linked.name), toolchain()))


def add_verifier(archive: Path, header: Path, version: str, root: Path) -> None:
    """Fills include and lib under `root`, which may then move anywhere."""
    # In a folder of their own, so that a user's program does not also get our OpenSSL.
    libraries = libraries_under(archive)
    for library in libraries:
        copy_binary(library, root / "lib/leafkeep-verifier", toolchain(), rpath="$ORIGIN")
    shutil.copyfile(archive, root / "lib" / archive.name)

    (root / "include/leafkeep/core").mkdir(parents=True)
    shutil.copyfile(header, root / "include/leafkeep/core" / header.name)

    paths = " ".join(f"${{bundled}}/{library.name}" for library in libraries)
    (root / "lib/pkgconfig").mkdir()
    (root / "lib/pkgconfig/leafkeep-verifier.pc").write_text(
        PKG_CONFIG.format(version=version, archive=archive.name, libraries=paths)
    )


def add_c_verifier(library: Path, header: Path, version: str, root: Path) -> None:
    """Adds to what `add_verifier` has made."""
    copy_binary(library, root / "lib", toolchain(), rpath="")
    (root / "lib" / library.stem).symlink_to(library.name)
    shutil.copyfile(header, root / "include/leafkeep" / header.name)
    (root / "lib/pkgconfig/leafkeep-verifier-c.pc").write_text(C_PKG_CONFIG.format(version=version))
