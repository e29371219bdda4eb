"""Copies programs with the toolchain's libraries, and cuts their ties to the toolchain's folder."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

# Libraries remember where they were installed, and load settings, trust anchors and code from
# there. On another machine that folder might be anyone's, so each such path becomes one that only
# root may write. The first match wins. The system's openssl.cnf is for another build of OpenSSL.
SYSTEM_PATHS = {
    b"/ssl/cert.pem": b"/etc/ssl/certs/ca-certificates.crt",
    b"/ssl/cacert.pem": b"/etc/ssl/certs/ca-certificates.crt",
    b"/ssl/certs": b"/etc/ssl/certs",
    b"/ssl": b"/etc/leafkeep/ssl",
    b"/etc": b"/etc",
    b"/var": b"/var",
    b"/share": b"/usr/share",
    b"/lib/pkcs11": b"/usr/lib/x86_64-linux-gnu/pkcs11",
    b"": b"/usr/lib/leafkeep",
}

# Packages with no shared library: headers whose code is inside the programs, and the public CAs.
ALSO_SHIPPED = {
    "ca-certificates",
    "cli11",
    "indicators",
    "jwt-cpp",
    "libboost-headers",
    "nlohmann_json",
}


def toolchain() -> Path:
    patchelf = shutil.which("patchelf")
    if patchelf is None:
        sys.exit("patchelf is not on PATH. Build with tools/bazel.")
    return Path(patchelf).parent.parent


def libraries_of(program: Path, prefix: Path) -> set[Path]:
    """All that `program` loads, except glibc."""
    listing = subprocess.check_output(["ldd", program], text=True)
    found = map(Path, re.findall(r"=> (/.*) \(0x", listing))
    return {path for path in found if path.resolve().is_relative_to(prefix.resolve())}


def without_prefix(binary: bytes, prefix: bytes, paths: dict[bytes, bytes]) -> bytes:
    """Rewrites each C string that holds `prefix`, and moves no other byte.

    conda pads such strings with zeros when it installs them, which leaves room to grow.
    """

    def rewrite(match: re.Match[bytes]) -> bytes:
        text = match[0].rstrip(b"\0")
        for old, new in paths.items():
            text = text.replace(prefix + old, new)
        if len(text) >= len(match[0]):
            sys.exit(f"There is no room for the path {text!r}.")
        return text.ljust(len(match[0]), b"\0")

    return re.sub(re.escape(prefix) + rb"[^\0]*\0+", rewrite, binary)


def copy_binary(
    source: Path,
    folder: Path,
    prefix: Path,
    rpath: str = "$ORIGIN/../lib",
    paths: dict[bytes, bytes] = SYSTEM_PATHS,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    copy = Path(shutil.copyfile(source, folder / source.name))
    subprocess.check_call(["strip", "--strip-unneeded", copy])
    # RPATH, unlike RUNPATH, comes before LD_LIBRARY_PATH.
    change = ["--force-rpath", "--set-rpath", rpath] if rpath else ["--remove-rpath"]
    subprocess.check_call(["patchelf", *change, copy])
    copy.write_bytes(without_prefix(copy.read_bytes(), bytes(prefix), paths))


def copy_licenses(libraries: set[Path], prefix: Path, folder: Path) -> None:
    """Lists the packages that `libraries` come from, and copies their license texts."""
    files = {str(path.resolve().relative_to(prefix.resolve())) for path in libraries}
    folder.mkdir(parents=True)
    lines = []
    for record in sorted((prefix / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if files.isdisjoint(package["files"]) and package["name"] not in ALSO_SHIPPED:
            continue
        lines.append(f"{package['name']} {package['version']} {package['license']}\n")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / package["name"])
    (folder / "versions.txt").write_text("".join(lines))


def copy_public_cas(folder: Path) -> None:
    """Writes Mozilla's roots as a hashed folder, for a system that has none, such as the image's."""
    folder.mkdir(parents=True)
    roots = (toolchain() / "ssl/cacert.pem").read_text(encoding="utf-8")
    for number, pem in enumerate(
        re.findall(r"(?s)-----BEGIN .*?-----END CERTIFICATE-----\n", roots)
    ):
        (folder / f"{number}.pem").write_text(pem)
    subprocess.check_call([toolchain() / "bin/openssl", "rehash", folder])


def bundle(programs: list[Path], plugins: list[Path], tree: Path) -> None:
    """Fills bin, lib and share/leafkeep/bundled under `tree`, which may then move anywhere."""
    prefix = toolchain()
    libraries = {path for program in programs for path in libraries_of(program, prefix)}
    for library in libraries:
        copy_binary(library, tree / "lib", prefix)
    for program in programs:
        copy_binary(program, tree / "bin", prefix)
        (tree / "bin" / program.name).chmod(0o755)
    for plugin in plugins:  # From here they find ../bin/leafkeep.
        copy_binary(plugin, tree / "lib", prefix, rpath="")
    copy_licenses(libraries, prefix, tree / "share/leafkeep/bundled")
