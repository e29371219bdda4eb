"""Times the schemes, their peers and the last release, and prints microseconds as JSON.

Usage: core.py PEERS, the folder that bench/peers/build printed. Run it through bench/run.
"""

import json
import sys
from functools import partial
from pathlib import Path

from rounds import in_turn
from stand import BIN, Figures, run

MICROSECONDS = {"ns": 1e-3, "us": 1.0, "ms": 1e3}
OPERATIONS = ("keygen", "sign", "verify")


def ours(program: Path, *options: str) -> Figures:
    runs = json.loads(run(str(program), "--benchmark_format=json", *options))["benchmarks"]
    return {
        one["name"]: one["each"] * 1e6
        if "each" in one
        else one["real_time"] * MICROSECONDS[one["time_unit"]]
        for one in runs
    }


def peer(program: Path) -> Figures:
    """Its first line is its name and version, and each other has a figure."""
    return {name: float(time) for name, time in map(str.split, run(str(program)).splitlines()[1:])}


def openssl(program: Path) -> Figures:
    figures = {}
    for name in ("SLH-DSA-SHA2-128s", "SLH-DSA-SHAKE-128s"):
        report = run(str(program), "speed", "-mr", "-elapsed", "-seconds", "1", name)
        rates = report.strip().split(":")[-3:]
        for operation, rate in zip(OPERATIONS, rates, strict=True):
            figures[f"{name}/{operation}"] = 1e6 / float(rate)
    return figures


def main(peers: Path) -> None:
    works = {
        "leafkeep": partial(ours, BIN / "bench/bench"),
        "released": partial(ours, peers / "released-bench", "--benchmark_filter=-^kernel"),
        " ".join(run(str(peers / "openssl"), "version").split()[:2]): partial(
            openssl, peers / "openssl"
        ),
    }
    for program in (peers / "wolfssl-peer", peers / "go-xmssmt"):
        works[run(str(program)).splitlines()[0]] = partial(peer, program)
    # The work is the same each time, so whatever else the host does can only add to it.
    print(json.dumps(in_turn(works, min), indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
