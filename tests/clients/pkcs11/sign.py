"""Signs with an HSS key through PyKCS11: from threads, after a fork, and after killing the helper.

Usage: sign.py MODULE KEY. It writes 16 signatures.
"""

import contextlib
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import PyKCS11

CKM_HSS = 0x4033

module = PyKCS11.PyKCS11Lib()
module.load(sys.argv[1])


def sign(name):
    session = module.openSession(module.getSlotList()[0])
    (key,) = session.findObjects(
        [(PyKCS11.CKA_CLASS, PyKCS11.CKO_PRIVATE_KEY), (PyKCS11.CKA_LABEL, sys.argv[2])]
    )
    Path(f"{name}.sig").write_bytes(
        bytes(session.sign(key, b"hello\n", PyKCS11.Mechanism(CKM_HSS)))
    )


def sign_together(name):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(sign, [f"{name}{i}" for i in range(4)]))


def children():
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            words = path.read_text().split()
            if words[3] == str(os.getpid()):
                yield int(words[0])


sign_together("thread")
if os.fork() == 0:
    sign_together("child")
    sys.exit()
sign_together("parent")
assert os.wait()[1] == 0

(helper,) = children()
os.kill(helper, signal.SIGKILL)
sign_together("revived")
