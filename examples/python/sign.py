"""Signs a file through Leafkeep, over TLS, so that no retry spends a second leaf.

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


class TokenFile(grpc.AuthMetadataPlugin):
    """Reads the file for each call, since its issuer replaces it before it expires."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __call__(
        self, context: grpc.AuthMetadataContext, done: grpc.AuthMetadataPluginCallback
    ) -> None:
        token = self._path.read_text(encoding="utf-8-sig").strip()
        done((("authorization", f"Bearer {token}"),), None)


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes the signature of FILE to FILE.sig.")
    parser.add_argument("--server", default="127.0.0.1:7450")
    parser.add_argument("--ca", type=Path, required=True)
    for name in ("--cert", "--cert-key", "--token-file"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--key", required=True)
    parser.add_argument("--request-id", default=str(uuid.uuid4()))
    parser.add_argument("file", type=Path, metavar="FILE")
    args = parser.parse_args()

    if args.token_file and not (args.cert or args.cert_key):
        credentials = grpc.composite_channel_credentials(
            grpc.ssl_channel_credentials(args.ca.read_bytes()),
            grpc.metadata_call_credentials(TokenFile(args.token_file)),
        )
    elif args.cert and args.cert_key and not args.token_file:
        credentials = grpc.ssl_channel_credentials(
            root_certificates=args.ca.read_bytes(),
            certificate_chain=args.cert.read_bytes(),
            private_key=args.cert_key.read_bytes(),
        )
    else:
        parser.error("give either --cert and --cert-key, or --token-file")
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
