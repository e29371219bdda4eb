"""TLS, with a certificate or a token."""

import contextlib
import re
from pathlib import Path

import grpc

from leafkeep._errors import SettingsError
from leafkeep._settings import Identity, read_text

_TOKEN = re.compile(r"[A-Za-z0-9._~+/=-]+")  # RFC 6750, section 2.1.
_MAX_TOKEN_SIZE = 32 << 10


def _read_pem(path: Path | None, label: str) -> bytes | None:
    if path is None:
        return None
    text = read_text(path)
    # gRPC would take an empty CA to mean every one that it ships.
    if f"{label}-----" not in text or "ENCRYPTED" in text:
        raise SettingsError(f"{path} must have a PEM block of type {label}, not encrypted.")
    return text.encode()


def _read_token(path: Path) -> str:
    token = read_text(path).strip()
    if len(token) > _MAX_TOKEN_SIZE or not _TOKEN.fullmatch(token):
        raise SettingsError(
            f'{path} must hold one token of at most 32 KiB, with no quotes, JSON or "Bearer".'
        )
    return token


class _TokenFile(grpc.AuthMetadataPlugin):
    """Reads the file for each call. While it is missing or empty, the last token is used."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._token = _read_token(path)

    def __call__(
        self, context: grpc.AuthMetadataContext, callback: grpc.AuthMetadataPluginCallback
    ) -> None:
        if self._path.is_file():  # A pipe can be read only once.
            with contextlib.suppress(SettingsError):
                self._token = _read_token(self._path)
        callback((("authorization", f"Bearer {self._token}"),), None)


class Credentials:
    def __init__(self, identity: Identity) -> None:
        self._identity = identity
        self._token = _TokenFile(identity.token_file) if identity.token_file else None
        self._last = self._read() if identity.ca else None

    def current(self) -> grpc.ChannelCredentials | None:
        """Takes up renewed files, for a new connection. None in plaintext."""
        if self._identity.ca and self._identity.ca.is_file():
            with contextlib.suppress(SettingsError):
                self._last = self._read()
        return self._last

    def _read(self) -> grpc.ChannelCredentials:
        tls = grpc.ssl_channel_credentials(
            _read_pem(self._identity.ca, "CERTIFICATE"),
            _read_pem(self._identity.cert_key, "PRIVATE KEY"),
            _read_pem(self._identity.cert, "CERTIFICATE"),
        )
        if self._token is None:
            return tls
        return grpc.composite_channel_credentials(tls, grpc.metadata_call_credentials(self._token))
