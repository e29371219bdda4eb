"""One attempt at sending a message that is too long for one request."""

import time
from collections.abc import Iterable, Iterator

import grpc

from leafkeep._errors import UnavailableError
from leafkeep.v1.signing_service_pb2 import SignResponse, SignStreamRequest
from leafkeep.v1.signing_service_pb2_grpc import SigningServiceStub


def send_stream(
    channel: grpc.Channel,
    header: SignStreamRequest.Header,
    chunks: Iterable[bytes],
    patience: float,
) -> SignResponse:
    """Gives up once no chunk has gone for `patience` seconds. Pings would not show that."""
    progressed = time.monotonic()
    unreadable: list[OSError] = []

    def frames() -> Iterator[SignStreamRequest]:  # gRPC runs it on a thread of its own.
        nonlocal progressed
        yield SignStreamRequest(header=header)
        try:
            for chunk in chunks:
                yield SignStreamRequest(chunk=chunk)
                progressed = time.monotonic()
        except OSError as error:  # The daemon will refuse what is cut short.
            unreadable.append(error)

    call = SigningServiceStub(channel).SignStream.future(frames())
    try:
        while (left := progressed + patience - time.monotonic()) > 0:
            try:
                return call.result(timeout=left).response
            except grpc.FutureTimeoutError:
                continue
            except grpc.RpcError:
                if unreadable:
                    raise unreadable[0] from None
                raise
    finally:
        call.cancel()
    raise UnavailableError(f"the stream made no progress for {patience} s.", "DEADLINE_EXCEEDED")
