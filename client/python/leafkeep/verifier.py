"""Verifies a hash-based signature with no daemon, through the library in Leafkeep's packages.

If that is not installed under /usr or /usr/local, put its folder in LD_LIBRARY_PATH.
"""

import ctypes
import functools
from collections.abc import Iterable
from ctypes import POINTER, c_bool, c_char, c_char_p, c_size_t, c_uint64, c_void_p
from dataclasses import dataclass

from leafkeep._errors import SettingsError, refusal

__all__ = ["Verdict", "verify"]


class _Signature(ctypes.Structure):
    _fields_ = (
        ("algorithm", c_char_p),
        ("public_key", c_char_p),
        ("public_key_size", c_size_t),
        ("signature", c_char_p),
        ("signature_size", c_size_t),
        ("context", c_char_p),
        ("context_size", c_size_t),
        ("prehash", c_char_p),
    )


class _Details(ctypes.Structure):
    _fields_ = (("has_leaf", c_bool), ("leaf", c_uint64), ("refusal", c_char * 1024))


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL("libleafkeep-verifier-c.so.1")
    except OSError as error:
        raise SettingsError(f"{error}. Install Leafkeep, or set LD_LIBRARY_PATH.") from None
    library.leafkeep_verifier_start.argtypes = (POINTER(_Signature),)
    library.leafkeep_verifier_start.restype = c_void_p
    library.leafkeep_verifier_update.argtypes = (c_void_p, c_char_p, c_size_t)
    library.leafkeep_verifier_update.restype = None
    library.leafkeep_verifier_finish.argtypes = (c_void_p, POINTER(_Details))
    library.leafkeep_verifier_finish.restype = c_bool
    return library


@dataclass(frozen=True)
class Verdict:
    """True only if the signature is valid."""

    valid: bool
    leaf: int | None  # The one that made a valid signature of a stateful key.

    def __bool__(self) -> bool:
        return self.valid


def verify(
    algorithm: str,
    public_key: bytes,
    message: bytes | Iterable[bytes],
    signature: bytes,
    *,
    context: bytes = b"",
    prehash: str = "",
) -> Verdict:
    """Takes a raw key and signature, and the message whole or in pieces.

    A malformed key or signature is simply not valid. An unknown algorithm, or an option that it
    does not take, raises `leafkeep.BadRequestError`.
    """
    if "\0" in algorithm + prehash:
        raise refusal("BAD_REQUEST", "a name holds a zero byte.")
    sized = [value for part in (public_key, signature, context) for value in (part, len(part))]
    library, details = _library(), _Details()
    verifier = library.leafkeep_verifier_start(
        _Signature(algorithm.encode(), *sized, prehash.encode())
    )
    try:
        for piece in [message] if isinstance(message, bytes | bytearray | memoryview) else message:
            data = piece if isinstance(piece, bytes) else memoryview(piece).tobytes()
            library.leafkeep_verifier_update(verifier, data, len(data))
    finally:
        valid = library.leafkeep_verifier_finish(verifier, details)
    if details.refusal:
        raise refusal("BAD_REQUEST", details.refusal.decode())
    return Verdict(valid, details.leaf if details.has_leaf else None)
