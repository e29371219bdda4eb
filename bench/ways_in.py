"""Measures the HTTP port beside gRPC, and a listing of approvals. It prints the figures as JSON.

Run it through bench/run. The daemon's heap and stacks may take 512 MiB throughout.
"""

import json
import time
from base64 import b64encode
from collections.abc import Callable, Iterable
from functools import partial
from secrets import token_bytes, token_hex
from statistics import median

from rounds import in_turn
from stand import LEAFKEEPD, Daemon, Figures, run, stores

CAPPED = ["prlimit", f"--data={512 << 20}", f"--stack={1 << 20}"]
HTTP = ["--http-listen=127.0.0.1:0"]
SIGN = "SigningService/Sign"


def post(
    daemon: Daemon, method: str, bodies: Iterable[Figures], callers: int = 1, who: str = "admin"
) -> list[str]:
    """Has one curl make all the calls, over `callers` connections. Returns the statuses."""
    files = daemon.tls_folder
    common = (
        f"url = https://{daemon.http_address}/leafkeep.v1.{method}\n"
        f"cacert = {files}/ca.crt\ncert = {files}/{who}.crt\nkey = {files}/{who}.key\n"
        'output = /dev/null\nwrite-out = "%{http_code} "\n'
    )
    calls = [f"{common}json = {json.dumps(json.dumps(body))}\n" for body in bodies]
    (files / "calls").write_text("next\n".join(calls))
    together = ("--parallel", "--parallel-immediate", "--parallel-max", str(callers))
    return run("curl", *together, "--no-progress-meter", "--config", str(files / "calls")).split()


def to_sign(key: str, size: int) -> Figures:
    return {
        "key": key,
        "message": b64encode(token_bytes(size)).decode(),
        "requestId": token_hex(16),
    }


def ports() -> Figures:
    """Microseconds of the daemon's CPU for a signature, under mutual TLS."""
    with stores() as both, both.daemon(CAPPED, tls=True, more=HTTP) as daemon:
        key = daemon.create("lms", "LMS-SHA256_M32_H20_W4")

        def over_https(key: str, count: int, callers: int) -> None:
            statuses = post(daemon, SIGN, (to_sign(key, 32) for _ in range(count)), callers)
            if statuses != ["200"] * count:
                raise RuntimeError(f"the statuses were {set(statuses)}")

        def cost(load: Callable[[str, int, int], object], count: int, callers: int) -> Figures:
            before = daemon.cpu_seconds()
            load(key, count, callers)
            return {"cpu_us": (daemon.cpu_seconds() - before) / count * 1e6}

        loads: dict[str, Callable[[str, int, int], object]] = {
            "grpc": daemon.bench,
            "https": over_https,
        }
        works: dict[str, Callable[[], Figures]] = {
            f"{port}, {callers} at once": partial(cost, load, count, callers)
            for callers, count in ((1, 3000), (16, 10_000))
            for port, load in loads.items()
        }
        return in_turn(works, median)


def approvals() -> Figures:
    """Milliseconds for curl to list a page, while 1,920 requests of 256 KiB are open."""
    with stores() as both, both.daemon(CAPPED, tls=True, more=HTTP) as daemon:
        key = daemon.create("guarded", "LMS-SHA256_M32_H10_W4")
        policy = {
            "rules": [{"callers": ["*"], "keys": ["*"], "rights": ["sign", "audit"]}],
            "approvals": [{"keys": [key], "for": ["sign"], "count": 1}],
        }
        (daemon.tls_folder / "policy.json").write_text(json.dumps(policy))
        while daemon.call("whoami")["grants"][0]["rights"] != ["sign", "audit"]:
            time.sleep(0.1)
        for number in range(30):
            run(LEAFKEEPD, "setup", f"--dir={daemon.tls_folder}", f"--add-client=ci{number}")
            asked = ({"key": key, "message": to_sign(key, 256 << 10)["message"]} for _ in range(64))
            post(daemon, SIGN, asked, who=f"ci{number}")

        def page(size: int) -> Figures:
            start = time.monotonic()
            statuses = post(daemon, "KeyService/ListApprovals", [{"pageSize": size}] * 10)
            if statuses != ["200"] * 10:
                raise RuntimeError(f"the statuses were {set(statuses)}")
            return {"ms": (time.monotonic() - start) * 100}

        figures = in_turn({f"page of {n}": partial(page, n) for n in (1, 100, 1000)}, median)
        opened = len(daemon.call("approval", "list")["approvals"])
        return {**figures, "open": opened, "peak MiB": daemon.memory_mib("VmHWM")}


if __name__ == "__main__":
    print(json.dumps({part.__name__: part() for part in (ports, approvals)}, indent=1))
