"""Signs many messages in as few calls as the limits allow."""

from collections.abc import Iterable, Iterator

import grpc

from leafkeep._errors import Error, UnavailableError, from_item
from leafkeep._session import ApprovalWait, Session
from leafkeep.v1.signing_service_pb2 import BatchSignRequest, SignResponse
from leafkeep.v1.signing_service_pb2_grpc import SigningServiceStub

Item = BatchSignRequest.Item

MAX_MESSAGE_SIZE = 4 << 20  # Also of a batch, and of its reply.
MAX_ITEMS = 256
_OVERHEAD = 1024  # More than the framing of an item or of a result takes.


def split(items: Iterable[Item], signature_size: int) -> Iterator[list[Item]]:
    """An item that is too long for a batch comes alone."""
    most = min(MAX_ITEMS, MAX_MESSAGE_SIZE // (signature_size + _OVERHEAD))
    batch: list[Item] = []
    size = 0
    for item in items:
        item_size = item.ByteSize() + _OVERHEAD
        if batch and (len(batch) >= most or size + item_size > MAX_MESSAGE_SIZE):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += item_size
    if batch:
        yield batch


def sign_batch(
    session: Session, key: str, version: int, items: list[Item]
) -> list[SignResponse | Error]:
    """Sends again only the items that may yet succeed."""
    outcomes: dict[int, SignResponse | Error] = {}
    pending = list(range(len(items)))

    def send_pending(channel: grpc.Channel) -> None:
        request = BatchSignRequest(key=key, version=version, items=[items[i] for i in pending])
        reply = SigningServiceStub(channel).BatchSign(request, timeout=session.replicas.patience)
        passing: dict[int, Error] = {}
        for i, result in zip(pending, reply.results, strict=True):
            outcome = result.response if result.HasField("response") else from_item(result.error)
            outcomes[i] = outcome
            if isinstance(outcome, UnavailableError):
                passing[i] = outcome
        pending[:] = passing
        if passing:
            raise passing[pending[0]]

    wait = ApprovalWait(session)
    while pending:
        try:
            session.replicas.run(send_pending)
        except Error as error:
            outcomes.update(dict.fromkeys(pending, error))
        # The user learns of all the requests before the first wait.
        awaited = {i: e for i, e in outcomes.items() if isinstance(e, Error) and wait.expects(e)}
        pending.clear()
        for i, refused in awaited.items():
            try:
                wait.until_decided(refused.approval_id)
                pending.append(i)
            except Error as error:
                outcomes[i] = error
    return [outcomes[i] for i in range(len(items))]
