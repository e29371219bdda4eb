"""Generates each of the tallest keys once, and prints the figures as JSON. Run it through bench/run.

Usage: tall.py PEERS [SET...]
The daemon is killed halfway through each, so the time includes a restart.
"""

import json
import sys
import time
from functools import partial
from statistics import median

from rounds import in_turn
from stand import Daemon, Figures, run, stores

TALLEST = ("LMS-SHA256_M32_H25_W4", "XMSS-SHA2_20_256", "K2SN-MSS_20")


def wait_for(daemon: Daemon, progress: float) -> None:
    """Or until the key is enabled."""
    while True:
        version = daemon.call("key", "show", "tall")["versions"][0]
        if "PENDING" not in version["state"] or version["generation_progress"] >= progress:
            return
        time.sleep(0.5)


def measure(algorithm: str) -> Figures:
    with stores() as both:
        start = time.monotonic()
        with both.daemon() as daemon:
            daemon.call("key", "create", "tall", "--algorithm", algorithm, "--no-wait")
            wait_for(daemon, 0.5)
            daemon.kill()
        halfway = time.monotonic()
        with both.daemon() as daemon:
            wait_for(daemon, 1)
            figures: Figures = {
                "first half, s": halfway - start,
                "in all, s": time.monotonic() - start,
            }
            daemon.bench("tall", 5000, 64)
            figures["peak MiB"] = daemon.memory_mib("VmHWM")
        with both.daemon() as replica:
            figures["new replica, first signature, ms"] = replica.bench("tall", 1, 1)["p50_ms"]
            figures["then a second"] = replica.bench("tall", 5000, 64)["per_second"]
            figures["new replica, peak MiB"] = replica.memory_mib("VmHWM")
            size = run("psql", "-Atc", "SELECT pg_total_relation_size('tree_part')", both.database)
            if algorithm == TALLEST[0]:
                keys = ("tall", replica.create("lower", algorithm.replace("H25", "H20")))
                works = {key: partial(replica.bench, key, 20_000, 64) for key in keys}
                figures["beside height 20"] = in_turn(works, median)
        return {**figures, "stored MiB": int(size) / 2**20}


if __name__ == "__main__":
    print(json.dumps({name: measure(name) for name in sys.argv[2:] or TALLEST}, indent=1))
