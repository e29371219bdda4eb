"""Signs with keys that Leafkeep holds, in such a way that a retry never costs a second leaf.

    with leafkeep.Client(["a:7450", "b:7450"], plaintext=True) as client:
        signed = client.key("firmware").sign(b"image")

`leafkeep.verifier` verifies with no daemon, and `leafkeep.v1` has the generated stubs.
"""

from leafkeep._client import Client
from leafkeep._errors import (
    ApprovalClosedError,
    ApprovalRequiredError,
    BadRequestError,
    ChecksumError,
    Error,
    KeyExhaustedError,
    KeyNotFoundError,
    KeyUnusableError,
    NotAllowedError,
    QuotaExceededError,
    RequestIdReusedError,
    SettingsError,
    UnavailableError,
)
from leafkeep._key import Key, Signed

__all__ = [
    "ApprovalClosedError",
    "ApprovalRequiredError",
    "BadRequestError",
    "ChecksumError",
    "Client",
    "Error",
    "Key",
    "KeyExhaustedError",
    "KeyNotFoundError",
    "KeyUnusableError",
    "NotAllowedError",
    "QuotaExceededError",
    "RequestIdReusedError",
    "SettingsError",
    "Signed",
    "UnavailableError",
]
