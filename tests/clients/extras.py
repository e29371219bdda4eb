"""What only the Python client has. It needs the keys "lms", "slh" and "ec", and a dead address."""

import hashlib
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

import leafkeep
from leafkeep.v1.key_service_pb2 import CreateKeyVersionRequest
from leafkeep.verifier import verify

expect = unittest.TestCase()
with leafkeep.Client() as client:
    lms, slh = client.key("lms"), client.key("slh")
    signed = lms.sign(b"image", labels={"release": "4.2.0"})
    assert (signed.leaf, signed.version, signed.remaining) == (0, 1, 31)
    assert verify(lms.algorithm, lms.public_key, [b"im", b"", b"age"], signed.signature).leaf == 0
    assert not verify(lms.algorithm, lms.public_key, b"other", signed.signature)
    with expect.assertRaisesRegex(leafkeep.BadRequestError, "no algorithm"):
        verify("absent", lms.public_key, b"image", signed.signature)

    digest, options = hashlib.sha256(b"image").digest(), {"prehash": "SHA2-256", "context": b"\0a"}
    signature = slh.sign(digest, **options).signature
    assert verify(slh.algorithm, slh.public_key, digest, signature, **options)
    assert not verify(slh.algorithm, slh.public_key, digest, signature, prehash="SHA2-256")

    ec, large = client.key("ec"), bytes(20 << 20)
    fixed = ec.sign(large, fixed_width=True).signature
    assert len(fixed) == 64
    assert (
        fixed
        == ec.sign(hashlib.sha256(large).digest(), prehash="SHA2-256", fixed_width=True).signature
    )
    assert ec.verify(b"image", ec.sign(b"image").signature)

    with expect.assertRaises(leafkeep.KeyNotFoundError):
        client.key("absent")
    with expect.assertRaises(leafkeep.RequestIdReusedError) as reused:
        lms.sign(b"other", request_id=signed.request_id)
    assert (reused.exception.version, reused.exception.request_id) == (1, signed.request_id)
    with expect.assertRaises(leafkeep.BadRequestError):  # A stream could not carry it.
        lms.sign(bytes(5 << 20), context=b"a")

    with ThreadPoolExecutor(8) as threads:
        assert sorted(s.leaf for s in threads.map(lms.sign, [b"same"] * 16)) == list(range(1, 17))
    assert client.keys.CreateKeyVersion(CreateKeyVersionRequest(key="lms")).key_version.version == 2

with expect.assertRaisesRegex(leafkeep.Error, "closed"):
    lms.sign(b"late")
with (
    expect.assertRaises(leafkeep.UnavailableError),
    leafkeep.Client(sys.argv[1], retry_for=0.2) as c,
):
    c.key("lms")
