"""Installs micromamba from conda-forge into the folder given as the only argument."""

import asyncio
import os
import sys

import rattler


async def install(prefix: str) -> None:
    packages = await rattler.solve(
        ["conda-forge"], ["micromamba=2.9.0"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1]))
    os._exit(0)  # rattler's threads can crash a normal interpreter exit.
