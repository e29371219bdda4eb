"""Signs a file through Leafkeep, over mutual TLS, so that no retry spends a second leaf.

docs/guides/call-from-a-service.md says how to generate the modules that this imports.
"""

import argparse
import random
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import grpc

from leafkeep.v1 import signing_service_pb2 as api
from leafkeep.v1.signing_service_pb2_grpc import SigningServiceStub

ATTEMPTS = 8
ATTEMPT_SECONDS = 10

Response = TypeVar("Response")


def is_passing(error: grpc.RpcError) -> bool:
    """Whether the same request may well succeed in a moment."""
    if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
        return (error.details() or "").startswith("OVERLOADED")
    return error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED)


def with_retries(call: Callable[[], Response]) -> Response:
    for attempt in range(ATTEMPTS - 1):
        try:
            return call()
        except grpc.RpcError as error:
            if not is_passing(error):
                raise
            time.sleep(0.1 * 2**attempt * random.uniform(0.5, 1))
    return call()


def sign(stub: SigningServiceStub, key: str, message: bytes, request_id: str) -> api.SignResponse:
    # A request id counts within one key version, so fix the version before the first attempt.
    lookup = api.GetPublicKeyRequest(key=key)
    version = with_retries(lambda: stub.GetPublicKey(lookup, timeout=ATTEMPT_SECONDS)).version
    request = api.SignRequest(key=key, version=version, message=message, request_id=request_id)
    return with_retries(lambda: stub.Sign(request, timeout=ATTEMPT_SECONDS))


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes the signature of FILE to FILE.sig.")
    parser.add_argument("--server", default="127.0.0.1:7450")
    for name in ("--ca", "--cert", "--cert-key"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--key", required=True)
    parser.add_argument("--request-id", default=str(uuid.uuid4()))
    parser.add_argument("file", type=Path, metavar="FILE")
    args = parser.parse_args()

    credentials = grpc.ssl_channel_credentials(
        root_certificates=args.ca.read_bytes(),
        certificate_chain=args.cert.read_bytes(),
        private_key=args.cert_key.read_bytes(),
    )
    with grpc.secure_channel(args.server, credentials) as channel:
        stub = SigningServiceStub(channel)
        try:
            response = sign(stub, args.key, args.file.read_bytes(), args.request_id)
        except grpc.RpcError as error:
            sys.exit(error.details())
    Path(f"{args.file}.sig").write_bytes(response.signature)
    print(f"version {response.version}, leaf {response.leaf}")


if __name__ == "__main__":
    main()
