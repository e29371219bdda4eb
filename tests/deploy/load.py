"""Callers that sign without a pause."""

import contextlib
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from support import CommandFailed, Owner, Word, new_folder, wait_for

CALLERS = 2
BATCH = 4


class Load:
    """Signs new messages with the key `firmware`. A command that fails ends it, unless excused."""

    def __init__(self, owner: Owner, leafkeep: Callable[..., str]) -> None:
        self.folder = new_folder()  # Each message, and its signature beside it.
        self.seconds: list[float] = []  # How long each command took.
        self._leafkeep = leafkeep
        self._stopping = threading.Event()
        self._excused = threading.Event()
        pool = ThreadPoolExecutor(CALLERS)
        self._callers = [pool.submit(self._sign) for _ in range(CALLERS)]
        owner.addCleanup(pool.shutdown)
        owner.addCleanup(self._stopping.set)

    def wait_for_more(self) -> None:
        """Returns after 20 more commands. Like `stop`, it raises the error of one that failed."""
        goal = len(self.seconds) + 20

        def reached_or_failed() -> bool:
            return len(self.seconds) >= goal or any(caller.done() for caller in self._callers)

        wait_for("more signatures", reached_or_failed)
        if any(caller.done() for caller in self._callers):
            self.stop()

    @contextlib.contextmanager
    def excused(self) -> Iterator[None]:
        """Meanwhile, a command that fails is repeated with its request id."""
        self._excused.set()
        try:
            yield
        finally:
            self._excused.clear()

    def stop(self) -> None:
        self._stopping.set()
        for caller in self._callers:
            caller.result()

    def _sign(self) -> None:
        while not self._stopping.is_set():
            files = [self.folder / secrets.token_hex() for _ in range(BATCH)]
            for file in files:
                file.write_text(file.name)
            start = time.monotonic()
            while not self._attempt(f"--request-id={files[0].name}", *files):
                time.sleep(0.3)
            self.seconds.append(time.monotonic() - start)

    def _attempt(self, *args: Word) -> bool:
        excused = self._excused.is_set()
        try:
            self._leafkeep("sign", "--key=firmware", "--timeout=120", *args)
        except CommandFailed:
            if excused or self._excused.is_set():
                return False
            raise
        return True
