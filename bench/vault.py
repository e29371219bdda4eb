"""Vault's Transit engine signing with Ed25519, under wrk. As `server -dev` it stores nothing."""

import base64
import json
import os
import re
import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.error import URLError
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

from stand import Figures, run

TOKEN = "bench"
SECONDS = 2
WRK_SCRIPT = """
wrk.method = "POST"
wrk.headers["X-Vault-Token"] = "{token}"
wrk.body = [[{body}]]
function done(summary, latency)
  print(string.format("result %d %d %d", summary.requests, summary.duration, latency:percentile(50)))
end
"""


class Vault:
    def __init__(self, url: str, folder: Path) -> None:
        self._url, self._folder = url, folder

    def call(self, method: str, path: str, **fields: object) -> None:
        ca = self._folder / "vault-ca.pem"
        trust = ssl.create_default_context(cafile=ca if ca.exists() else None)
        body, headers = json.dumps(fields).encode(), {"X-Vault-Token": TOKEN}
        request = Request(f"{self._url}/v1/{path}", body, headers, method=method)
        build_opener(ProxyHandler({}), HTTPSHandler(context=trust)).open(request).close()

    def bench(self, concurrency: int, batch: int = 0, audited: bool = False) -> Figures:
        item = {"input": base64.b64encode(os.urandom(32)).decode()}
        body = json.dumps({"batch_input": [item] * batch} if batch else item)
        script, log = self._folder / "sign.lua", self._folder / "audit.log"
        script.write_text(WRK_SCRIPT.format(token=TOKEN, body=body))
        if audited:
            self.call("POST", "sys/audit/file", type="file", options={"file_path": str(log)})
        load = ["-t1", f"-c{concurrency}", f"-d{SECONDS}", f"--script={script}"]
        report = run("wrk", *load, f"{self._url}/v1/transit/sign/key")
        if audited:
            self.call("DELETE", "sys/audit/file")
            log.unlink()
        if re.search("Non-2xx|Socket errors", report):
            raise RuntimeError(f"Vault refused some calls:\n{report}")
        calls, microseconds, median = map(int, report.split("result ")[1].split())
        return {"per_second": calls * max(batch, 1) * 1e6 / microseconds, "p50_ms": median / 1000}


@contextmanager
def vault(program: Path, tls: bool) -> Iterator[Vault]:
    if [name for _, name in socket.if_nameindex() if _is_up(name)] != ["lo"]:
        raise RuntimeError("Vault runs only where there is nothing but loopback. Use bench/run.")
    address = f"127.0.0.1:{8210 if tls else 8200}"
    with tempfile.TemporaryDirectory() as folder:
        mode = ["-dev-tls", f"-dev-tls-cert-dir={folder}"] if tls else ["-dev"]
        options = [f"-dev-listen-address={address}", f"-dev-root-token-id={TOKEN}"]
        command = [
            str(program),
            "server",
            *mode,
            *options,
            "-dev-no-store-token",
            "-log-level=error",
        ]
        with subprocess.Popen(command, env={"HOME": folder}, stdout=subprocess.DEVNULL) as process:
            try:
                server = Vault(f"{'https' if tls else 'http'}://{address}", Path(folder))
                _mount_transit(server, process)
                server.call("POST", "transit/keys/key", type="ed25519")
                yield server
            finally:
                process.terminate()


def _is_up(interface: str) -> bool:
    return bool(run("ip", "link", "show", "up", "dev", interface))


def _mount_transit(server: Vault, process: subprocess.Popen[bytes]) -> None:
    """Tries until Vault has started."""
    for _ in range(300):
        try:
            return server.call("POST", "sys/mounts/transit", type="transit")
        except URLError:
            if process.poll() is not None:
                raise
            time.sleep(0.1)
    raise TimeoutError("Vault did not start")
