"""The channels to the daemons, and the loop that repeats a call across them."""

import itertools
import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

import grpc

from leafkeep._credentials import Credentials
from leafkeep._errors import Error, UnavailableError, from_call

T = TypeVar("T")

# All in seconds.
_SHORTEST_PATIENCE = 120  # A daemon may have to build a tree before it can answer.
_KEEPALIVE = 10  # A silent daemon is pinged after this long, and given as long to answer.
_RECONNECT = 0.1
_SHORTEST_STAY = 1
_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 0.5


@dataclass
class _Connection:
    channel: grpc.Channel
    made: float = field(default_factory=time.monotonic)
    users: int = 1  # The calls under way, and the list of replicas while this is in it.


class Replicas:
    """Thread-safe. Calls stay with one replica until it fails."""

    def __init__(self, servers: list[str], credentials: Credentials, retry_for: float) -> None:
        self.patience = max(retry_for, _SHORTEST_PATIENCE)  # For one attempt.
        self._servers = servers
        self._credentials = credentials
        self._retry_for = retry_for
        self._lock = threading.Lock()
        self._connections = [self._connect(server) for server in servers]
        self._preferred = 0

    def close(self) -> None:
        with self._lock:
            for connection in self._connections:
                connection.channel.close()
            self._connections = []

    def run(self, attempt: Callable[[grpc.Channel], T]) -> T:
        """Gives each replica one attempt, and more for `retry_for` after the first failure."""
        count, first = len(self._servers), self._preferred
        pause, deadline = _FIRST_PAUSE, None
        for attempts in itertools.count(1):
            index = (first + attempts - 1) % count
            try:
                with self._using(index) as channel:
                    return attempt(channel)
            except UnavailableError:
                self._preferred = (index + 1) % count
                deadline = deadline or time.monotonic() + self._retry_for
                left = deadline - time.monotonic()
                if attempts >= count and left <= 0:
                    raise
            if attempts % count == 0:
                time.sleep(min(pause * random.uniform(0.5, 1), left))
                pause = min(2 * pause, _LONGEST_PAUSE)
        raise AssertionError("the count has no end")

    @contextmanager
    def _using(self, index: int) -> Iterator[grpc.Channel]:
        with self._lock:
            if not self._connections:
                raise Error("the client is closed.", "CANCELLED")
            connection = self._connections[index]
            connection.users += 1
        try:
            try:
                yield connection.channel
            except grpc.RpcError as failure:
                raise from_call(failure, self._servers[index]) from None
        except UnavailableError as error:
            if error.reason != "OVERLOADED":
                self._replace(index, connection)
            raise
        finally:
            with self._lock:
                connection.users -= 1
                if connection.users == 0:
                    connection.channel.close()

    def _replace(self, index: int, old: _Connection) -> None:
        """A load balancer steers only new connections away from a daemon that has lost a store."""
        with self._lock:
            current = bool(self._connections) and self._connections[index] is old
            if current and time.monotonic() - old.made > _SHORTEST_STAY:
                self._connections[index] = self._connect(self._servers[index])
                old.users -= 1

    def _connect(self, server: str) -> _Connection:
        share = min(max(self._retry_for / len(self._servers), 1), _KEEPALIVE)
        times = {
            "grpc.initial_reconnect_backoff_ms": _RECONNECT,
            "grpc.max_reconnect_backoff_ms": _RECONNECT,
            "grpc.min_reconnect_backoff_ms": share,  # It bounds one attempt to connect.
            "grpc.client_idle_timeout_ms": 60,
            "grpc.keepalive_time_ms": _KEEPALIVE,
            "grpc.keepalive_timeout_ms": _KEEPALIVE,
            "grpc.http2.ping_timeout_ms": _KEEPALIVE,
        }
        options = [(name, int(seconds * 1000)) for name, seconds in times.items()] + [
            ("grpc.http2.max_pings_without_data", 0),
            ("grpc.max_receive_message_length", 8 << 20),
            ("grpc.use_local_subchannel_pool", 1),
            ("grpc.enable_retries", 0),
        ]
        if credentials := self._credentials.current():
            return _Connection(grpc.secure_channel(server, credentials, options))
        # An imported secret must not pass through a proxy in the clear.
        return _Connection(grpc.insecure_channel(server, [*options, ("grpc.enable_http_proxy", 0)]))
