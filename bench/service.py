"""Measures the real daemon and stores with `leafkeep bench`, and prints the figures as JSON.

Usage: service.py PEERS [PART...], where PEERS is the folder that bench/peers/build printed, and the
parts are the names in PARTS. Run it through bench/run.
"""

import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from rounds import in_turn
from stand import LEAFKEEPD, Daemon, Figures, Stores, stores
from vault import vault

XMSS = "XMSS-SHA2_16_256"
LMS = "LMS-SHA256_M32_H20_W4"
HSS = "HSS-SHA256_M32_H10_W4_L{layers}"
TRANSPORTS = {"plaintext": False, "tls": True}
PEERS = Path(sys.argv[1])

Works = dict[str, Callable[[], Figures]]


def together(loads: list[tuple[Daemon, str]], count: int) -> float:
    """The total rate of clients that share 64 calls in flight."""
    share = len(loads)
    with ThreadPoolExecutor(share) as pool:
        started = [pool.submit(d.bench, key, count // share, 64 // share) for d, key in loads]
    runs = [run.result() for run in started]
    return float(sum(run["done"] for run in runs) / max(run["seconds"] for run in runs))


def our_works(who: str, both: Stores, stack: ExitStack) -> Works:
    """The counts leave each key enough leaves for all rounds."""
    daemons = {name: stack.enter_context(both.daemon(tls=tls)) for name, tls in TRANSPORTS.items()}
    maker = daemons["plaintext"]
    lms, k2sn = maker.create("lms", LMS), maker.create("k2sn", "K2SN-MSS_16")
    hss = maker.create("hss", HSS.format(layers=3))
    ed25519 = maker.create("ed25519", "Ed25519") if both.program == LEAFKEEPD else None
    works: Works = {}
    for name, daemon in daemons.items():
        xmss = maker.create(name, XMSS)
        works[f"{name}: sign, lms, {who}"] = partial(daemon.bench, lms, 15_000, 64)
        works[f"{name}: sign, xmss, {who}"] = partial(daemon.bench, xmss, 12_000, 64)
        works[f"{name}: sign, k2sn, {who}"] = partial(daemon.bench, k2sn, 6000, 64)
        works[f"{name}: sign, hss, {who}"] = partial(daemon.bench, hss, 12_000, 64)
        batch = partial(daemon.bench, lms, 25_000, 8, "--batch=64")
        works[f"{name}: batch, an id each, {who}"] = partial(batch, "--id-for-each")
        works[f"{name}: one caller, {who}"] = partial(daemon.bench, lms, 1000, 1)
        if both.program == LEAFKEEPD:
            works[f"{name}: batch, {who}"] = batch
            works[f"{name}: sign, merged"] = partial(daemon.bench, lms, 30_000, 256, "--threads")
            works[f"{name}: sign, ed25519"] = partial(daemon.bench, ed25519, 8000, 64)
            works[f"{name}: empty"] = partial(daemon.bench, None, 30_000, 64)
    return works


def headline() -> Figures:
    """This daemon, the last release's and Vault, all started and then loaded in turn."""
    works: Works = {}
    with ExitStack() as stack:
        programs = {"leafkeep": LEAFKEEPD, "released": str(PEERS / "released-leafkeepd")}
        for who, program in programs.items():
            works |= our_works(who, stack.enter_context(stores(program=program)), stack)
        for name, tls in TRANSPORTS.items():
            server = stack.enter_context(vault(PEERS / "vault", tls))
            for who, audited in (("vault", False), ("vault audited", True)):
                works[f"{name}: sign, {who}"] = partial(server.bench, 64, audited=audited)
                works[f"{name}: batch, {who}"] = partial(server.bench, 8, 64, audited=audited)
            works[f"{name}: one caller, vault"] = partial(server.bench, 1)
        daemon = stack.enter_context(stack.enter_context(stores(postgres_witness=True)).daemon())
        works["plaintext: sign, xmss, postgres witness"] = partial(
            daemon.bench, daemon.create("xmss", XMSS), 12_000, 64
        )
        # In the order of their names, works that are compared are only seconds apart.
        return in_turn(dict(sorted(works.items())), median)


def scaling() -> Figures:
    """Signatures a second as one thing changes."""
    with stores() as both, ExitStack() as stack:
        daemons = [stack.enter_context(both.daemon()) for _ in range(3)]
        first = daemons[0]
        keys = [first.create(f"key{i}", XMSS) for i in range(4)]
        for daemon in daemons:
            daemon.bench(keys[2], 64, 8)  # Loads the tree.
        return {
            "calls in flight": {
                n: first.bench(keys[0], min(1500 * n, 12_000), n)["per_second"]
                for n in (1, 4, 16, 64, 256)
            },
            "batch size": {
                n: first.bench(keys[1], 12_000, 4, f"--batch={n}")["per_second"]
                for n in (4, 16, 64, 256)
            },
            "replicas": {
                n: together([(d, keys[2]) for d in daemons[:n]], 12_000) for n in (1, 2, 3)
            },
            "keys": {n: together([(first, key) for key in keys[-n:]], 12_000) for n in (1, 2, 4)},
        }


def layers() -> Figures:
    """Microseconds of CPU for each signature of a batch, by the number of HSS layers."""
    count = 16_384

    def cost(daemon: Daemon, key: str) -> Figures:
        signing, whole = daemon.signing_seconds(), daemon.cpu_seconds()
        daemon.bench(key, count, 8, "--batch=64")
        return {
            "signing threads": (daemon.signing_seconds() - signing) * 1e6 / count,
            "daemon": (daemon.cpu_seconds() - whole) * 1e6 / count,
        }

    with stores() as both, both.daemon() as daemon:
        sets = {"1": LMS, "3": HSS.format(layers=3), "6": HSS.format(layers=6)}
        works = {n: partial(cost, daemon, daemon.create(f"k{n}", name)) for n, name in sets.items()}
        return in_turn(works, median)


def keygen() -> Figures:
    """Seconds for `key create`, with the daemon on one core and on two."""

    def seconds(daemon: Daemon, name: str) -> float:
        start = time.monotonic()
        daemon.create(name, XMSS)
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
        key = daemon.create("tall", LMS)
        resident = []
        for _ in range(10):
            daemon.bench(key, 10_000, 64)
            daemon.bench(key, 90_000, 8, "--batch=64")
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
            key = daemon.create("key", algorithm)
            peak = daemon.bench(key, count, concurrency, *batch)
            rate = round(10 * peak["per_second"])
            flood = daemon.bench(key, 25 * count, 4000, f"--rate={rate}", *batch)
            spent = int(daemon.call("key", "show", key)["versions"][0]["next_leaf"])
            figures[algorithm] = {
                "peak": peak["per_second"],
                "flood": flood,
                "leaves lost": spent - peak["done"] - flood["done"],
                "peak MiB": daemon.memory_mib("VmHWM"),
            }
    return figures


PARTS = {part.__name__: part for part in (headline, layers, scaling, keygen, memory, overload)}

if __name__ == "__main__":
    print(json.dumps({name: PARTS[name]() for name in sys.argv[2:] or PARTS}, indent=1))
