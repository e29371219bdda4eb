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

BIN = Path(__file__).resolve().parent.parent / "bazel-bin"
LEAFKEEP = str(BIN / "cli/leafkeep")
LEAFKEEPD = str(BIN / "service/leafkeepd")

TLS_FILES = {
    "tls-cert": "tls.crt",
    "tls-key": "tls.key",
    "client-ca": "ca.crt",
    "policy": "policy.json",
}

Figures = dict[str, Any]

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
    def __init__(
        self, process: subprocess.Popen[bytes], serving: dict[str, str], access: str
    ) -> None:
        self.pid = process.pid
        self.kill = process.kill
        self._access = access
        self.address = serving["listen"]
        self.http_address = serving.get("http_listen", "")
        self.tls_folder = Path(access.partition("=")[2]).parent

    def call(self, *arguments: str) -> Any:
        """Runs the command line against this daemon, and returns its JSON."""
        options = ["--server", self.address, self._access, "--json", "--yes"]
        return json.loads(run(LEAFKEEP, *options, *arguments))

    def create(self, name: str, algorithm: str) -> str:
        self.call("key", "create", name, "--algorithm", algorithm)
        return name

    def bench(self, key: str | None, count: int, concurrency: int, *more: str) -> Figures:
        target = ["--key", key] if key else ["--empty"]
        size = ["--count", str(count), "--concurrency", str(concurrency)]
        figures: Figures = self.call("bench", *target, *size, *more)
        return figures

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def signing_seconds(self) -> float:
        """The CPU time of the threads that sign with stateful keys, and check the results."""
        return 1e-9 * sum(
            int((task / "schedstat").read_text().split()[0])
            for task in Path(f"/proc/{self.pid}/task").iterdir()
            if (task / "comm").read_text().strip() == "lk-signing"
        )

    def memory_mib(self, field: str) -> float:
        """`field` is VmRSS for the resident size now, or VmHWM for its peak."""
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


class Stores:
    def __init__(self, program: str, database: str, witness: str, folder: str) -> None:
        self.program = program
        self.database = database
        self.witness = witness
        self.options = ["--database", database, "--witness", witness, "--kek", f"{folder}/kek"]
        self.folder = folder

    @contextmanager
    def daemon(
        self, launcher: Sequence[str] = (), tls: bool = False, more: Sequence[str] = ()
    ) -> Iterator[Daemon]:
        """`launcher` is a program, such as taskset, that replaces itself with the daemon."""
        ports = ["--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"]
        access, settings = "--plaintext", ["--plaintext"]
        if tls:
            files = tempfile.mkdtemp(dir=self.folder)
            run(LEAFKEEPD, "setup", "--dir", files, "--host", "127.0.0.1")
            access = f"--config={files}/admin.env"
            settings = [f"--{option}={files}/{name}" for option, name in TLS_FILES.items()]
        command = [*launcher, self.program, "serve", *settings, *ports, *more, *self.options]
        with (
            tempfile.NamedTemporaryFile(dir=self.folder) as log,
            subprocess.Popen(command, stderr=log) as process,
        ):
            try:
                yield Daemon(process, _await_serving(process, Path(log.name)), access)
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
def stores(postgres_witness: bool = False, program: str = LEAFKEEPD) -> Iterator[Stores]:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="leafkeep-"))
        witness = stack.enter_context(postgres()) if postgres_witness else f"{folder}/witness"
        both = Stores(program, stack.enter_context(postgres()), witness, folder)
        run(program, "init", *both.options)
        yield both
