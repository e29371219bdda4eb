"""The way in: a connection to the replicas of one installation."""

from collections.abc import Callable, Sequence
from typing import Self, cast

import grpc

from leafkeep._credentials import Credentials
from leafkeep._key import Key
from leafkeep._replicas import Replicas
from leafkeep._session import Session
from leafkeep._settings import StrPath, Variables
from leafkeep.v1 import key_service_pb2, resources_pb2, signing_service_pb2
from leafkeep.v1.key_service_pb2_grpc import KeyServiceStub
from leafkeep.v1.signing_service_pb2_grpc import SigningServiceStub


class Client:
    """Thread-safe. Make it after any fork, as gRPC asks. It connects at the first call.

    What is left out comes from the LEAFKEEP_ variables of the file `config`, and then from those of
    the environment, as for the `leafkeep` command.

    Args:
        servers: HOST:PORT of each replica, as a list or with commas between.
        plaintext: In place of TLS, for a daemon on this machine.
        ca: The PEM file of the CA of the daemons' certificates.
        cert, cert_key: The caller's PEM files. A new connection reads them again.
        token_file: In place of those two, a file with an OIDC token. Each call reads it again.
        config: A file of settings, such as `leafkeepd setup` writes.
        retry_for: For how many seconds to repeat a call that may pass. LEAFKEEP_TIMEOUT, or 10.
        wait_for_approval: For how many seconds a call waits to be approved. By default it does not.
        on_approval_wait: Told the id of each request that a call begins to wait for.

    Attributes:
        keys, signing: The generated stubs, for every other call. They take the request alone, give
            it an id if it can have one, are repeated like any call, and raise `leafkeep.Error`.
    """

    def __init__(
        self,
        servers: str | Sequence[str] | None = None,
        *,
        plaintext: bool | None = None,
        ca: StrPath | None = None,
        cert: StrPath | None = None,
        cert_key: StrPath | None = None,
        token_file: StrPath | None = None,
        config: StrPath | None = None,
        retry_for: float | None = None,
        wait_for_approval: float | None = None,
        on_approval_wait: Callable[[str], None] | None = None,
    ) -> None:
        variables = Variables(config)
        identity = variables.identity(
            plaintext, ca=ca, cert=cert, cert_key=cert_key, token_file=token_file
        )
        waiting = variables.seconds(wait_for_approval, "WAIT_FOR_APPROVAL", default=0, days=30)
        replicas = Replicas(
            variables.servers(servers),
            Credentials(identity),
            variables.seconds(retry_for, "TIMEOUT", default=10, days=1),
        )
        self._session = Session(replicas, waiting, on_approval_wait)
        self.keys = KeyServiceStub(cast(grpc.Channel, self._session))
        self.signing = SigningServiceStub(cast(grpc.Channel, self._session))

    def key(self, name: str, version: int = 0) -> Key:
        """Opens a version, by default the one that is primary now. It spends nothing."""
        request = signing_service_pb2.GetPublicKeyRequest(key=name, version=version)
        return Key(self._session, self.signing.GetPublicKey(request))

    def describe(self, name: str) -> resources_pb2.Key:
        """A key's settings and versions, with what each has left. Needs the right `read`."""
        return self.keys.GetKey(key_service_pb2.GetKeyRequest(key=name)).key

    def close(self) -> None:
        """Calls that are under way fail."""
        self._session.replicas.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
