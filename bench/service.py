"""Measures the real daemon and stores with `leafkeep bench`, and prints the figures as JSON.

Usage: service.py [PART...], where the parts are the names in PARTS. Run it through bench/run.
"""

import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from stand import Daemon, stores

XMSS = "XMSS-SHA2_16_256"
LMS = "LMS-SHA256_M32_H20_W4"
Figures = dict[str, Any]


def create(daemon: Daemon, name: str, algorithm: str) -> str:
    daemon.call("key", "create", name, "--algorithm", algorithm)
    return name


def bench(daemon: Daemon, key: str | None, count: int, concurrency: int, *more: str) -> Figures:
    target = ["--key", key] if key else ["--empty"]
    size = ["--count", str(count), "--concurrency", str(concurrency)]
    figures: Figures = daemon.call("bench", *target, *size, *more)
    return figures


def median_of_three(measure: Callable[[], Figures]) -> Figures:
    return sorted((measure() for _ in range(3)), key=lambda run: run["per_second"])[1]


def together(loads: list[tuple[Daemon, str]], count: int) -> float:
    """The total rate of clients that share 64 calls in flight."""
    share = len(loads)
    with ThreadPoolExecutor(share) as pool:
        started = [pool.submit(bench, d, key, count // share, 64 // share) for d, key in loads]
    runs = [run.result() for run in started]
    return float(sum(run["done"] for run in runs) / max(run["seconds"] for run in runs))


def headline() -> Figures:
    """64 calls in flight, beside the empty RPC."""
    with stores() as both, both.daemon() as daemon:
        xmss, batched = create(daemon, "xmss", XMSS), create(daemon, "batched", XMSS)
        lms, k2sn = create(daemon, "lms", LMS), create(daemon, "k2sn", "K2SN-MSS_16")
        alone = bench(daemon, xmss, 2000, 1)
        alone["witness_ms"] = daemon.mean_ms("leafkeep_witness_duration_seconds")
        alone["commit_ms"] = daemon.mean_ms("leafkeep_commit_duration_seconds")
        figures = {
            "one caller": alone,
            "empty": median_of_three(lambda: bench(daemon, None, 40_000, 64)),
            "xmss": median_of_three(lambda: bench(daemon, xmss, 16_000, 64)),
            "lms": median_of_three(lambda: bench(daemon, lms, 20_000, 64)),
            "k2sn": median_of_three(lambda: bench(daemon, k2sn, 10_000, 64)),
            "batch": median_of_three(lambda: bench(daemon, batched, 21_000, 8, "--batch=64")),
        }
    with stores(postgres_witness=True) as both, both.daemon() as daemon:
        xmss = create(daemon, "xmss", XMSS)
        figures["xmss, postgres witness"] = median_of_three(lambda: bench(daemon, xmss, 16_000, 64))
    return figures


def scaling() -> Figures:
    """Signatures a second as one thing changes."""
    with stores() as both, ExitStack() as stack:
        daemons = [stack.enter_context(both.daemon()) for _ in range(3)]
        first = daemons[0]
        keys = [create(first, f"key{i}", XMSS) for i in range(4)]
        for daemon in daemons:
            bench(daemon, keys[2], 64, 8)  # Loads the tree.
        return {
            "calls in flight": {
                n: bench(first, keys[0], min(1500 * n, 12_000), n)["per_second"]
                for n in (1, 4, 16, 64, 256)
            },
            "batch size": {
                n: bench(first, keys[1], 12_000, 4, f"--batch={n}")["per_second"]
                for n in (4, 16, 64, 256)
            },
            "replicas": {
                n: together([(d, keys[2]) for d in daemons[:n]], 12_000) for n in (1, 2, 3)
            },
            "keys": {n: together([(first, key) for key in keys[-n:]], 12_000) for n in (1, 2, 4)},
        }


def keygen() -> Figures:
    """Seconds for `key create`, with the daemon on one core and on two."""

    def seconds(daemon: Daemon, name: str) -> float:
        start = time.monotonic()
        create(daemon, name, XMSS)
        return time.monotonic() - start

    figures = {}
    with stores() as both:
        for cores in (1, 2):
            with both.daemon(["taskset", "--cpu-list", f"0-{cores - 1}"]) as daemon:
                figures[str(cores)] = seconds(daemon, f"on{cores}")
    return figures


def memory() -> Figures:
    """Resident MiB after each tenth of a million signatures with one height-20 key."""
    with stores() as both, both.daemon() as daemon:
        key = create(daemon, "tall", LMS)
        resident = []
        for _ in range(10):
            bench(daemon, key, 10_000, 64)
            bench(daemon, key, 90_000, 8, "--batch=64")
            resident.append(daemon.memory_mib("VmRSS"))
        return {"resident": resident, "peak": daemon.memory_mib("VmHWM")}


def overload() -> Figures:
    """Offers ten times the peak rate to a daemon whose heap and stacks may take 512 MiB."""
    figures = {}
    capped = ["prlimit", f"--data={512 << 20}", f"--stack={1 << 20}"]
    # One machine cannot offer ten times a fast key's rate in single calls.
    for algorithm, count, concurrency, batch in (
        (XMSS, 16_000, 8, ["--batch=64"]),
        ("SLH-DSA-SHAKE-128f", 400, 16, []),
    ):
        with stores() as both, both.daemon(capped) as daemon:
            key = create(daemon, "key", algorithm)
            peak = bench(daemon, key, count, concurrency, *batch)
            rate = round(10 * peak["per_second"])
            flood = bench(daemon, key, 25 * count, 4000, f"--rate={rate}", *batch)
            spent = int(daemon.call("key", "show", key)["versions"][0]["next_leaf"])
            figures[algorithm] = {
                "peak": peak["per_second"],
                "flood": flood,
                "leaves lost": spent - peak["done"] - flood["done"],
                "peak MiB": daemon.memory_mib("VmHWM"),
            }
    return figures


PARTS = {part.__name__: part for part in (headline, scaling, keygen, memory, overload)}

if __name__ == "__main__":
    print(json.dumps({name: PARTS[name]() for name in sys.argv[1:] or PARTS}, indent=1))
