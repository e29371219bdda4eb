"""The exceptions, and how the daemon's refusals become them."""

import grpc
from google.rpc import error_details_pb2, status_pb2

from leafkeep.v1.signing_service_pb2 import BatchSignResponse


class Error(Exception):
    """A call that failed. Its text says what to do next.

    Attributes:
        reason: Such as "KEY_EXHAUSTED". Where the daemon gave none, the name of gRPC's code.
        approval_id: The request that must be approved first, or "".
        version, request_id: Of a signing call. A leaf may have been spent although it failed; the
            same message, with this version and this id, gets that leaf and no other.
    """

    def __init__(self, text: str, reason: str = "", approval_id: str = "") -> None:
        super().__init__(text)
        self.reason = reason
        self.approval_id = approval_id
        self.version = 0
        self.request_id = ""


class SettingsError(Error, ValueError):
    """The arguments or the LEAFKEEP_ settings do not say how to connect."""


class UnavailableError(Error):
    """No replica could serve the call in time. The same request may well succeed later."""


class BadRequestError(Error, ValueError):
    """The request breaks a limit, or asks for what the key's algorithm lacks."""


class ChecksumError(Error):
    """The message or the signature was damaged on its way."""


class NotAllowedError(Error):
    """The caller has no identity, or lacks the right."""


class KeyNotFoundError(Error):
    """There is no such key or version."""


class KeyExhaustedError(Error):
    """The version has no leaf left for this caller."""


class KeyUnusableError(Error):
    """The version is pending, disabled, destroyed or waiting for its operator."""


class QuotaExceededError(Error):
    """The caller has used today's leaves, or has too many open approval requests."""


class RequestIdReusedError(Error):
    """The request id was used for something else."""


class ApprovalRequiredError(Error):
    """Nothing was spent. Repeat the call once approval request `approval_id` is approved."""


class ApprovalClosedError(Error):
    """The approval request was denied, or has expired."""


_BY_REASON: dict[str, type[Error]] = {
    "APPROVAL_CLOSED": ApprovalClosedError,
    "APPROVAL_REQUIRED": ApprovalRequiredError,
    "CHECKSUM_MISMATCH": ChecksumError,
    "KEY_EXHAUSTED": KeyExhaustedError,
    "KEY_NOT_FOUND": KeyNotFoundError,
    "OVERLOADED": UnavailableError,
    "QUOTA_EXCEEDED": QuotaExceededError,
    "REQUEST_ID_REUSED": RequestIdReusedError,
    "KEY_DESTROYED": KeyUnusableError,
    "KEY_DISABLED": KeyUnusableError,
    "KEY_NOT_READY": KeyUnusableError,
    "KEY_UNCONFIRMED": KeyUnusableError,
    "WITNESS_BEHIND": KeyUnusableError,
}
_BY_CODE: dict[grpc.StatusCode, type[Error]] = {
    grpc.StatusCode.CANCELLED: UnavailableError,  # By a proxy that is stopping.
    grpc.StatusCode.DEADLINE_EXCEEDED: UnavailableError,
    grpc.StatusCode.INVALID_ARGUMENT: BadRequestError,
    grpc.StatusCode.PERMISSION_DENIED: NotAllowedError,
    grpc.StatusCode.UNAUTHENTICATED: NotAllowedError,
    grpc.StatusCode.UNAVAILABLE: UnavailableError,
}
_CODES = {code.value[0]: code for code in grpc.StatusCode}


def _make(code: grpc.StatusCode, reason: str, text: str, approval_id: str = "") -> Error:
    kind = _BY_REASON.get(reason) or _BY_CODE.get(code, Error)
    return kind(text, reason, approval_id)


def refusal(reason: str, advice: str) -> Error:
    """One that the client makes itself, in the daemon's form."""
    return _make(grpc.StatusCode.INVALID_ARGUMENT, reason, f"{reason}: {advice}")


def from_call(failure: grpc.RpcError, server: str) -> Error:
    code, text = failure.code(), failure.details() or ""
    for name, value in failure.trailing_metadata() or ():  # type: ignore[misc]
        if name != "grpc-status-details-bin":  # type: ignore[has-type]
            continue
        for detail in status_pb2.Status.FromString(value).details:  # type: ignore[has-type]
            info = error_details_pb2.ErrorInfo()
            if detail.Unpack(info) and info.domain == "leafkeep":
                return _make(code, info.reason, text, info.metadata.get("approval_id", ""))
    if text.startswith("SHUTTING_DOWN"):
        return _make(code, "SHUTTING_DOWN", text)
    return _make(code, code.name, f"the call to {server} failed: {text}")


def from_item(item: BatchSignResponse.Error) -> Error:
    code = _CODES.get(item.code, grpc.StatusCode.UNKNOWN)
    return _make(code, item.reason, item.message, item.approval_id)
