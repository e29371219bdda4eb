"""Asks pycose about a COSE_Sign1 file.

verify PUBLIC_KEY.pem FILE PAYLOAD   exits with 1 unless it is valid
split FILE PAYLOAD                   writes what was signed to FILE.signed, and FILE.signature
sign PRIVATE_KEY.pem FILE PAYLOAD    writes one with ES256
"""

import sys
from pathlib import Path

import cbor2
from pycose.algorithms import Es256
from pycose.headers import KID, Algorithm
from pycose.keys import CoseKey
from pycose.messages import Sign1Message

command, *keys, file, payload_file = sys.argv[1:]
payload = Path(payload_file).read_bytes()
if command == "sign":
    message = Sign1Message({Algorithm: Es256}, {KID: b"own"}, payload)
    message.key = CoseKey.from_pem_private_key(Path(keys[0]).read_text())
    Path(file).write_bytes(message.encode())
elif command == "verify":
    message = Sign1Message.decode(Path(file).read_bytes())
    message.key = CoseKey.from_pem_public_key(Path(keys[0]).read_text())
    sys.exit(not message.verify_signature(payload if message.payload is None else None))
else:
    tagged = cbor2.loads(Path(file).read_bytes())
    protected, _, _, signature = tagged.value
    print(tagged.tag, cbor2.loads(protected))
    Path(f"{file}.signed").write_bytes(cbor2.dumps(["Signature1", protected, b"", payload]))
    Path(f"{file}.signature").write_bytes(signature)
