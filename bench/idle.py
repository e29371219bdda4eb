"""Measures the write-ahead log that an idle daemon causes, and prints the figures as JSON.

Run it through bench/run. It takes a quarter of an hour, and hardly any CPU.
"""

import json
import time

from stand import run, stores

CHECKPOINT_SECONDS = 300  # PostgreSQL's default. After each, a changed page is logged whole.
MEASURED_SECONDS = 2 * CHECKPOINT_SECONDS


def written(uri: str) -> int:
    return int(run("psql", uri, "--tuples-only", "--command=SELECT pg_current_wal_lsn() - '0/0'"))


with stores(postgres_witness=True) as both, both.daemon() as daemon:
    daemon.bench(daemon.create("key", "LMS-SHA256_M32_H10_W4"), 10, 1)
    uris = {"database": both.database, "witness": both.witness}
    for uri in uris.values():  # What autovacuum does once, to a new cluster.
        run("psql", uri, "--command=ANALYZE", "--command=VACUUM", "--command=VACUUM")
        run("psql", uri.replace("///postgres", "///template1"), "--command=VACUUM")
    time.sleep(CHECKPOINT_SECONDS / 2)
    before = {name: written(uri) for name, uri in uris.items()}
    time.sleep(MEASURED_SECONDS)
    per_day = 86400 / MEASURED_SECONDS / 1e6
    figures = {name: (written(uri) - before[name]) * per_day for name, uri in uris.items()}
print(json.dumps({"MB a day": figures}, indent=1))
