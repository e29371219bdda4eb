"""Signs the file `a` with Connect's own Python client, in each way that it can send a request.

Usage: connect_sign.py HOST:PORT KEY. The working folder has the TLS files, and gets the signatures.
"""

import sys
from pathlib import Path
from secrets import token_hex

from connectrpc.codec import proto_binary_codec, proto_json_codec
from connectrpc.errors import ConnectError
from leafkeep.v1.signing_service_connect import SigningServiceClientSync
from leafkeep.v1.signing_service_pb import SignRequest
from pyqwest import SyncClient, SyncHTTPTransport

address, key = sys.argv[1:]
transport = SyncHTTPTransport(
    tls_ca_cert=Path("ca.pem").read_bytes(),
    tls_cert=Path("alice.pem").read_bytes(),
    tls_key=Path("alice.key").read_bytes(),
)
for codec in (proto_binary_codec(), proto_json_codec()):
    for options in ({}, {"send_compression": None}):  # By default it sends gzip.
        client = SigningServiceClientSync(
            f"https://{address}", http_client=SyncClient(transport), codec=codec, **options
        )
        request = SignRequest(key=key, message=Path("a").read_bytes(), request_id=token_hex())
        signed = client.sign(request)
        Path(f"{signed.leaf}.sig").write_bytes(signed.signature)

try:
    client.sign(SignRequest(key="absent"))
except ConnectError as error:
    print(error.code.value, error.details[0].type_name)
