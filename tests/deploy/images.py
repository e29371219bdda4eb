"""Images, built by buildah on a base that holds nothing but glibc."""

import functools
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from containers import Container
from support import CHECKOUT, LAST_RELEASE, TARBALL, Json, Word, new_folder, run

REPOSITORY = "localhost/leafkeep"
VAULT = "localhost/vault:1"
SANDBOX = "localhost/sandbox:1"


@functools.cache
def _store() -> Path:
    return new_folder()


def _buildah(*args: Word) -> str:
    folders = ("--root", _store() / "root", "--runroot", _store() / "run")
    return run("buildah", "--storage-driver=vfs", *folders, *args)


@functools.cache
def _base() -> str:
    container = _buildah("from", "scratch").strip()
    _buildah("add", container, os.environ["GLIBC_ROOT"], "/")
    _buildah("commit", "--rm", container, "base")
    return "base"


@functools.cache
def _build(name: str, recipe: Path, *contents: Path) -> str:
    context = new_folder()
    for content in contents:
        shutil.copy(content, context)
    options = ("--isolation=chroot", "--pull-never", f"--build-arg=BASE={_base()}")
    _buildah("bud", *options, "--file", recipe, "--tag", name, context)
    return name


def _this_release() -> str:
    return _build(f"{REPOSITORY}:new", CHECKOUT / "deploy/Containerfile", TARBALL)


def _last_release() -> str:
    recipe = LAST_RELEASE / "deploy/Containerfile"
    return _build(f"{REPOSITORY}:old", recipe, LAST_RELEASE / "leafkeep.tar.gz")


def _sandbox() -> str:
    """What holds a pod's namespaces open, in place of Kubernetes' `pause`."""
    recipe = new_folder() / "Containerfile"
    recipe.write_text('ARG BASE\nFROM $BASE\nCOPY sleep /\nENTRYPOINT ["/sleep", "infinity"]\n')
    return _build(SANDBOX, recipe, Path("/bin/sleep"))


def _vault() -> str:
    """In place of HashiCorp's image: its program, and a shell."""
    recipe = new_folder() / "Containerfile"
    recipe.write_text(
        "ARG BASE\nFROM $BASE\nCOPY vault /usr/bin/\nCOPY sh /bin/\nENV PATH=/usr/bin:/bin\n"
    )
    return _build(VAULT, recipe, Path(str(shutil.which("vault"))), Path("/bin/sh"))


def archives() -> Path:
    """A folder of tar files, with the sandbox, VAULT and the tags `old` and `new` of REPOSITORY."""
    folder = new_folder()
    for number, name in enumerate((_sandbox(), _vault(), _last_release(), _this_release())):
        _buildah("push", name, f"docker-archive:{folder}/{number}.tar:{name}")
    return folder


@dataclass
class Image:
    root: Path
    config: Json

    def container(self, args: list[str]) -> Container:
        command = self.config["Entrypoint"] + args
        return Container(self.root, command, self.config["User"], list(self.config["Env"]))


@functools.cache
def image() -> Image:
    """This release's, unpacked for runc."""
    work, name = new_folder(), _this_release()
    _buildah("push", "--disable-compression", name, f"oci:{work}/oci:leafkeep")
    run("umoci", "unpack", "--image", f"{work}/oci:leafkeep", work / "bundle")
    built = json.loads(_buildah("inspect", "--type=image", name))
    return Image(work / "bundle/rootfs", built["OCIv1"]["config"])
