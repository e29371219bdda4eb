"""One version of a key, and the ways to sign with it."""

import copy
import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

import google_crc32c
import grpc

from leafkeep._batch import MAX_ITEMS, MAX_MESSAGE_SIZE, Item, sign_batch, split
from leafkeep._errors import ChecksumError, Error, UnavailableError, refusal
from leafkeep._session import Session, new_request_id
from leafkeep._settings import StrPath
from leafkeep._stream import send_stream
from leafkeep.v1 import resources_pb2
from leafkeep.v1 import signing_service_pb2 as api
from leafkeep.v1.signing_service_pb2_grpc import SigningServiceStub

Labels = Mapping[str, str] | None

_CHUNK_SIZE = 256 << 10
_MAX_STATELESS_SIZE = 15 << 20
_MAX_STREAM_SIZE = 64 << 30


@dataclass(frozen=True)
class Signed:
    signature: bytes = field(repr=False)  # In the scheme's raw encoding.
    version: int
    leaf: int | None  # Of a stateful key.
    remaining: int | None  # None if the key has no limit.
    replayed: bool  # An earlier attempt had spent the leaf.
    request_id: str


def _crc(data: bytes) -> int:
    return int(google_crc32c.value(data))


class Key:
    """It stays with its version, so a promotion between two attempts cannot cost a second leaf.

    Open it again with `Client.key` to follow a promotion. Thread-safe.

    The signing methods share these arguments:
        request_id: By default a random one, which covers the retries of one call. An id that you
            store with the key's version also covers a crash.
        context, prehash: Those of FIPS 205. With `prehash`, the message is that digest.
        labels: Notes for the ledger and for approvers. A retry must have the same.
        fixed_width: For ECDSA, r and s in place of DER.
    """

    def __init__(self, session: Session, opened: api.GetPublicKeyResponse) -> None:
        self.name = opened.key
        self.version = opened.version
        self.algorithm = opened.algorithm
        self.public_key = opened.public_key  # Raw.
        self.subject_public_key_info = opened.subject_public_key_info or None  # In DER.
        self._parameters = opened.parameters
        self._session = session
        self._stub = SigningServiceStub(cast(grpc.Channel, session))
        stateless = opened.parameters.usage == resources_pb2.USAGE_STATELESS
        self._streams = not stateless
        self._longest_whole = _MAX_STATELESS_SIZE if stateless else MAX_MESSAGE_SIZE

    def sign(
        self,
        message: bytes,
        *,
        request_id: str = "",
        context: bytes = b"",
        prehash: str = "",
        labels: Labels = None,
        fixed_width: bool = False,
    ) -> Signed:
        """Spends one leaf."""
        item = _item(request_id, context, prehash, labels, fixed_width)
        return self._sign_bytes(message, item)

    def sign_file(
        self,
        path: StrPath,
        *,
        request_id: str = "",
        context: bytes = b"",
        labels: Labels = None,
        fixed_width: bool = False,
    ) -> Signed:
        """Spends one leaf on a file's content, in memory that does not grow with it."""
        item, path = _item(request_id, context, "", labels, fixed_width), Path(path)
        with path.open("rb") as file:
            start = file.read(self._longest_whole + 1)
        if len(start) <= self._longest_whole:
            return self._sign_bytes(start, item)
        if not path.is_file():
            raise refusal("BAD_REQUEST", f"{path} is long and must be read twice. Save it first.")

        def chunks() -> Iterator[bytes]:
            with path.open("rb") as file:
                yield from iter(lambda: file.read(_CHUNK_SIZE), b"")

        return self._sign_long(chunks, path.stat().st_size, item)

    def sign_all(
        self,
        messages: Sequence[bytes],
        *,
        request_ids: Sequence[str] | None = None,
        context: bytes = b"",
        prehash: str = "",
        labels: Labels = None,
        fixed_width: bool = False,
    ) -> list[Signed | Error]:
        """Spends one leaf on each message, and gives each its own signature or error, in order."""
        ids = [""] * len(messages) if request_ids is None else request_ids
        if len(ids) != len(messages):
            raise refusal("BAD_REQUEST", "give one request id for each message.")
        # The daemon records ids that differ only in a position more quickly.
        common = new_request_id()
        ids = [own or f"{common}-{i // MAX_ITEMS}/{i % MAX_ITEMS + 1}" for i, own in enumerate(ids)]
        items = (
            _holding(message, _item(request_id, context, prehash, labels, fixed_width))
            for message, request_id in zip(messages, ids, strict=True)
        )
        results: list[Signed | Error] = []
        for batch in split(items, self._parameters.signature_bytes):
            if results and isinstance(last := results[-1], UnavailableError):  # It waited enough.
                results += (self._outcome(last, item) for item in batch)
            elif len(batch) > 1:
                replies = sign_batch(self._session, self.name, self.version, batch)
                results += map(self._outcome, replies, batch)
            else:
                try:
                    results.append(self._sign_bytes(batch[0].message, batch[0]))
                except Error as error:
                    results.append(error)
        return results

    def verify(
        self,
        message: bytes,
        signature: bytes,
        *,
        context: bytes = b"",
        prehash: str = "",
        fixed_width: bool = False,
    ) -> bool:
        """Asks the daemon, for a message of at most 4 MiB. `leafkeep.verifier` needs none."""
        if len(message) > MAX_MESSAGE_SIZE or len(signature) > MAX_MESSAGE_SIZE:
            raise refusal("BAD_REQUEST", "the daemon verifies up to 4 MiB. Use leafkeep.verifier.")
        request = api.VerifyRequest(
            algorithm=self.algorithm,
            public_key=self.public_key,
            message=message,
            signature=signature,
            context=context,
            prehash=prehash,
            fixed_width=fixed_width,
        )
        return self._stub.Verify(request).valid

    def _sign_bytes(self, message: bytes, item: Item) -> Signed:
        if (size := len(message)) > self._longest_whole:
            starts = range(0, size, _CHUNK_SIZE)
            return self._sign_long(
                lambda: (message[i : i + _CHUNK_SIZE] for i in starts), size, item
            )
        request = api.SignRequest(
            key=self.name,
            version=self.version,
            message=message,
            message_crc32c=_crc(message),
            request_id=item.request_id,
            context=item.context,
            prehash=item.prehash,
            labels=item.labels,
            fixed_width=item.fixed_width,
        )
        return self._settle(lambda: self._stub.Sign(request), item)

    def _sign_long(self, chunks: Callable[[], Iterable[bytes]], size: int, item: Item) -> Signed:
        if item.prehash or size > _MAX_STREAM_SIZE:
            raise refusal("BAD_REQUEST", f"a message of {size} bytes is too long. Sign its digest.")
        if own := self._parameters.own_prehash:
            item.prehash = own
            return self._sign_bytes(_digest(own.replace("SHA2-", "sha"), chunks()), item)
        if not self._streams:
            raise refusal("BAD_REQUEST", f"{self.algorithm} signs at most 15 MiB. Sign a digest.")
        if item.context or item.fixed_width:
            raise refusal("BAD_REQUEST", f"{self.algorithm} takes no context and no fixed_width.")
        header = api.SignStreamRequest.Header(
            key=self.name,
            version=self.version,
            request_id=item.request_id,
            sha256=_digest("sha256", chunks()),
            size=size,
            labels=item.labels,
        )

        def attempt(channel: grpc.Channel) -> api.SignResponse:
            return send_stream(channel, header, chunks(), self._session.replicas.patience)

        return self._settle(lambda: self._session.run(attempt), item)

    def _settle(self, call: Callable[[], api.SignResponse], item: Item) -> Signed:
        try:
            outcome = self._outcome(call(), item)
        except Error as error:
            outcome = self._outcome(error, item)
        if isinstance(outcome, Error):
            raise outcome
        return outcome

    def _outcome(self, reply: api.SignResponse | Error, item: Item) -> Signed | Error:
        if not isinstance(reply, Error) and _crc(reply.signature) != reply.signature_crc32c:
            reply = ChecksumError("the signature was damaged on its way here.", "DATA_LOSS")
        if isinstance(reply, Error):
            error = copy.copy(reply)  # Several items may share one.
            error.version, error.request_id = self.version, item.request_id
            return error
        return Signed(
            signature=reply.signature,
            version=reply.version,
            leaf=reply.leaf if reply.HasField("leaf") else None,
            remaining=reply.remaining if reply.HasField("remaining") else None,
            replayed=reply.replayed,
            request_id=item.request_id,
        )


def _item(request_id: str, context: bytes, prehash: str, labels: Labels, fixed_width: bool) -> Item:
    return Item(
        request_id=request_id or new_request_id(),
        context=context,
        prehash=prehash,
        labels=labels,
        fixed_width=fixed_width,
    )


def _holding(message: bytes, item: Item) -> Item:
    item.message, item.message_crc32c = message, _crc(message)
    return item


def _digest(name: str, chunks: Iterable[bytes]) -> bytes:
    state = hashlib.new(name)
    for chunk in chunks:
        state.update(chunk)
    return state.digest()
