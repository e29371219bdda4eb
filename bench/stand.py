"""Private PostgreSQL servers and daemons to measure. Everything stops when its `with` ends."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

BIN = Path(__file__).resolve().parent.parent / "bazel-bin"
LEAFKEEP = str(BIN / "cli/leafkeep")
LEAFKEEPD = str(BIN / "service/leafkeepd")

# PostgreSQL refuses to run as root.
UNPRIVILEGED = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []


def run(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


@contextmanager
def postgres() -> Iterator[str]:
    """A server with default settings, on a Unix socket. Yields its URI."""
    with tempfile.TemporaryDirectory(prefix="leafkeep-") as folder:
        data = f"{folder}/data"
        run(*UNPRIVILEGED, "initdb", "--no-sync", "--username=bench", "--pgdata", data)
        control = [*UNPRIVILEGED, "pg_ctl", "--pgdata", data, "--log", f"{folder}/log", "--wait"]
        run(*control, "start", "--options", f"-k {folder} -h ''")
        try:
            yield f"postgresql:///postgres?host={folder}&user=bench"
        finally:
            run(*control, "stop", "--mode=immediate")


class Daemon:
    def __init__(self, process: subprocess.Popen[bytes], serving: dict[str, str]) -> None:
        self.pid = process.pid
        self.address = serving["listen"]
        self.metrics_address = serving["metrics_listen"]

    def call(self, *arguments: str) -> Any:
        """Runs the command line against this daemon, and returns its JSON."""
        options = ["--server", self.address, "--plaintext", "--json", "--yes"]
        return json.loads(run(LEAFKEEP, *options, *arguments))

    def mean_ms(self, histogram: str) -> float:
        with build_opener(ProxyHandler({})).open(f"http://{self.metrics_address}/metrics") as page:
            lines = page.read().decode().splitlines()
        values = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return 1000 * float(values[f"{histogram}_sum"]) / float(values[f"{histogram}_count"])

    def memory_mib(self, field: str) -> float:
        """`field` is VmRSS for the resident size now, or VmHWM for its peak."""
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


class Stores:
    def __init__(self, options: list[str], folder: str) -> None:
        self.options = options
        self.folder = folder

    @contextmanager
    def daemon(self, launcher: Sequence[str] = ()) -> Iterator[Daemon]:
        """`launcher` is a program, such as taskset, that replaces itself with the daemon."""
        ports = ["--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"]
        command = [*launcher, LEAFKEEPD, "serve", "--plaintext", *ports, *self.options]
        with (
            tempfile.NamedTemporaryFile(dir=self.folder) as log,
            subprocess.Popen(command, stderr=log) as process,
        ):
            try:
                yield Daemon(process, _await_serving(process, Path(log.name)))
            finally:
                process.terminate()


def _await_serving(process: subprocess.Popen[bytes], log: Path) -> dict[str, str]:
    while process.poll() is None:
        for line in log.read_text().split("\n")[:-1]:
            entry: dict[str, str] = json.loads(line)
            if entry["event"] == "serving":
                return entry
        time.sleep(0.02)
    raise RuntimeError(f"the daemon did not start:\n{log.read_text()}")


@contextmanager
def stores(postgres_witness: bool = False) -> Iterator[Stores]:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="leafkeep-"))
        witness = stack.enter_context(postgres()) if postgres_witness else f"{folder}/witness"
        database = stack.enter_context(postgres())
        options = ["--database", database, "--witness", witness, "--kek", f"{folder}/kek"]
        run(LEAFKEEPD, "init", *options)
        yield Stores(options, folder)
