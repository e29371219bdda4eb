"""Generates each of the tallest keys once, and prints the figures as JSON. Run it through bench/run.

The daemon is killed halfway through each, so the time includes a restart.
"""

import json
import time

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
            figures = {"first half, s": halfway - start, "in all, s": time.monotonic() - start}
            daemon.bench("tall", 5000, 64)
            figures["peak MiB"] = daemon.memory_mib("VmHWM")
        with both.daemon() as replica:
            figures["new replica, first signature, ms"] = replica.bench("tall", 1, 1)["p50_ms"]
            figures["then a second"] = replica.bench("tall", 5000, 64)["per_second"]
            figures["new replica, peak MiB"] = replica.memory_mib("VmHWM")
        size = run("psql", "-Atc", "SELECT pg_total_relation_size('tree_part')", both.database)
        return {**figures, "stored MiB": int(size) / 2**20}


if __name__ == "__main__":
    print(json.dumps({algorithm: measure(algorithm) for algorithm in TALLEST}, indent=1))
