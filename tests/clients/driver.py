"""The Python client, as behaviours_test.cc drives it. That file has the commands."""

import sys
from pathlib import Path

import leafkeep


def outcome(path, signed):
    if isinstance(signed, leafkeep.Error):
        return signed.reason
    Path(f"{path}.sig").write_bytes(signed.signature)
    if signed.leaf is None:
        return signed.version
    return f"{signed.version}:{signed.leaf}{'r' * signed.replayed}"


with leafkeep.Client(on_approval_wait=lambda request: print(request, file=sys.stderr)) as client:
    key = client.key(sys.argv[1])
    print("open")
    for line in sys.stdin:
        match line.split():
            case ["sign", path, *given]:
                try:
                    print(outcome(path, key.sign_file(path, request_id="".join(given))))
                except leafkeep.Error as error:
                    print(error.reason)
            case ["all", *paths]:
                print(*map(outcome, paths, key.sign_all([Path(p).read_bytes() for p in paths])))
            case ["verify", *paths]:
                valid = key.verify(*(Path(path).read_bytes() for path in paths))
                print("valid" if valid else "not valid")
            case ["left"]:
                print(client.describe(key.name).versions[0].remaining)
