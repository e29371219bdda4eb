"""Calls that are repeated until they succeed, and that wait for approvals if asked to."""

import copy
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import grpc

from leafkeep._errors import ApprovalRequiredError, Error, UnavailableError, refusal
from leafkeep._replicas import Replicas
from leafkeep.v1 import resources_pb2
from leafkeep.v1.key_service_pb2 import GetApprovalRequest
from leafkeep.v1.key_service_pb2_grpc import KeyServiceStub

T = TypeVar("T")

_FIRST_POLL, _SLOWEST_POLL = 0.1, 1.0


def new_request_id() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True)
class Session:
    """To a generated stub, it looks like a channel."""

    replicas: Replicas
    wait_for_approval: float
    on_approval_wait: Callable[[str], None] | None

    def run(self, attempt: Callable[[grpc.Channel], T]) -> T:
        wait = ApprovalWait(self)
        while True:
            try:
                return self.replicas.run(attempt)
            except ApprovalRequiredError as error:
                if not wait.expects(error):
                    raise
                approval_id = error.approval_id
            wait.until_decided(approval_id)

    def unary_unary(self, method: str, **codecs: Any) -> Callable[[Any], Any]:
        def call(request: Any) -> Any:
            if getattr(request, "request_id", None) == "":
                request = copy.copy(request)
                request.request_id = new_request_id()
            return self.run(
                lambda channel: channel.unary_unary(method, **codecs)(
                    request, timeout=self.replicas.patience
                )
            )

        return call

    def stream_unary(self, method: str, **codecs: Any) -> Callable[[Any], NoReturn]:
        def refuse(frames: Any) -> NoReturn:
            raise refusal("BAD_REQUEST", "a stream cannot be sent twice. Use Key.sign_file.")

        return refuse


class ApprovalWait:
    """The time that one call has for all of its approvals."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._deadline = time.monotonic() + session.wait_for_approval
        self._told: set[str] = set()

    def expects(self, error: Error) -> bool:
        """Whether to wait because of this error. If so, it tells the user."""
        if not error.approval_id or time.monotonic() >= self._deadline:
            return False
        if error.approval_id not in self._told and self._session.on_approval_wait:
            self._session.on_approval_wait(error.approval_id)
        self._told.add(error.approval_id)
        return True

    def until_decided(self, approval_id: str) -> None:
        """Returns when it is time to repeat the call, which then tells how things stand."""
        pause = _FIRST_POLL
        while (left := self._deadline - time.monotonic()) > 0:
            time.sleep(min(pause, left))
            pause = min(2 * pause, _SLOWEST_POLL)
            try:
                approval = self._look_up(approval_id)
            except UnavailableError:
                continue
            except Error as error:
                if error.reason == "APPROVAL_NOT_FOUND":  # A restore has taken it away.
                    return
                raise
            if approval.state == resources_pb2.APPROVAL_STATE_DENIED:
                raise refusal(
                    "APPROVAL_CLOSED",
                    f"approval request {approval_id} was denied by {approval.denied_by}.",
                )
            if approval.state == resources_pb2.APPROVAL_STATE_EXPIRED:
                raise refusal(
                    "APPROVAL_CLOSED", f"approval request {approval_id} has expired. Ask again."
                )
            if approval.state != resources_pb2.APPROVAL_STATE_WAITING:
                return

    def _look_up(self, approval_id: str) -> resources_pb2.Approval:
        replicas, request = self._session.replicas, GetApprovalRequest(id=approval_id)
        return replicas.run(
            lambda channel: KeyServiceStub(channel).GetApproval(request, timeout=replicas.patience)
        ).approval
