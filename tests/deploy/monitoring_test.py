"""The rules and the dashboard, under a real Prometheus."""

import functools
import json
import math
import os
import re
import time
import unittest
import urllib.parse
from typing import Any

from support import (
    DASHBOARD,
    RULES,
    TINY,
    CommandFailed,
    Postgres,
    Server,
    get,
    new_folder,
    program,
    run,
)

REPLICAS = ("127.0.0.2", "127.0.0.3", "127.0.0.5")  # The last has TLS.

# What Grafana would put in.
VARIABLES = {"$namespace": ".*", "$job": "leafkeep", "$key": ".*", "$__rate_interval": "5m"}


def api(path: str, **parameters: str) -> Any:
    url = f"http://127.0.0.1:9090/api/v1/{path}?{urllib.parse.urlencode(parameters)}"
    return json.loads(get(url))["data"]


def query(expression: str, label: str = "key") -> dict[str, float]:
    """The value of each series that has a number, by one of its labels."""
    samples = api("query", query=expression)["result"]
    values = [(sample["metric"].get(label, ""), float(sample["value"][1])) for sample in samples]
    return {name: value for name, value in values if not math.isnan(value)}


def firing() -> set[tuple[str, str]]:
    alerts = [alert["labels"] for alert in api("alerts")["alerts"] if alert["state"] == "firing"]
    return {(alert["alertname"], alert.get("key")) for alert in alerts}


def filled_in(expression: str) -> str:
    return re.sub(r"\$\w+", lambda name: VARIABLES[name[0]], expression)


class PrometheusTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = new_folder()
        database = Postgres(self, "127.0.0.1").uri
        stores = (f"--database={database}", f"--witness={folder}/witness", f"--kek={folder}/kek")
        run(program("leafkeepd"), "init", *stores)
        self.stores, self.database, self.tls = stores, database, folder / "tls"
        for part in (f"--host={REPLICAS[2]}", "--add-client=ci"):
            run(program("leafkeepd"), "setup", "--dir", self.tls, part)
        rule = {"callers": ["ci"], "keys": ["*"], "rights": ["sign", "read"]}
        guard = {"keys": ["rotated"], "for": ["sign"], "count": 1}
        (self.tls / "policy.json").write_text(json.dumps({"rules": [rule], "approvals": [guard]}))
        files = {
            "tls-cert": "tls.crt",
            "tls-key": "tls.key",
            "client-ca": "ca.crt",
            "policy": "policy.json",
        }
        secured = [f"--{option}={self.tls / name}" for option, name in files.items()]
        for host, access in zip(REPLICAS, (["--plaintext"], ["--plaintext"], secured), strict=True):
            ports = (f"--listen={host}:7450", f"--metrics-listen={host}:7451")
            serve = ("serve", *access, "--sweep-interval=0.5", *stores, *ports)
            daemon = Server(self, program("leafkeepd"), *serve)
            daemon.wait_for("a daemon", functools.partial(get, f"http://{host}:7451/readyz"))
        self.first, self.second = (
            functools.partial(run, program("leafkeep"), "--plaintext", f"--server={host}:7450")
            for host in REPLICAS[:2]
        )
        self.ci = functools.partial(
            run, program("leafkeep"), f"--config={self.tls}/ci.env", f"--server={REPLICAS[2]}:7450"
        )

        targets = [f"{host}:7451" for host in REPLICAS]
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [str(RULES)],
            "scrape_configs": [{"job_name": "leafkeep", "static_configs": [{"targets": targets}]}],
        }
        (folder / "prometheus.yml").write_text(json.dumps(config))
        self.prometheus = Server(
            self,
            "prometheus",
            f"--config.file={folder}/prometheus.yml",
            f"--storage.tsdb.path={folder}/tsdb",
            "--web.listen-address=127.0.0.1:9090",
        )

    def wait_for_values(self, expression: str, values: dict[str, float]) -> None:
        self.prometheus.wait_for(f"{expression} = {values}", lambda: query(expression) == values)

    def test_a_key_drained_through_two_replicas(self) -> None:
        for key in ("drained", "rotated"):
            self.first("key", "create", key, "--algorithm", TINY)
        self.first("key", "create", "few-time", "--algorithm=PRUNE-HORST-S")
        self.wait_for_values("leafkeep:leaves_per_day", {"drained": 0, "rotated": 0, "few-time": 0})

        self.first("key", "rotate", "rotated")
        self.wait_for_values("leafkeep_key_successor == 1", {"rotated": 1})
        self.first("key", "advance", "rotated", "--key-version=1", "--to=32", "--yes")
        self.first("key", "promote", "rotated", "--key-version=2", "--yes")
        self.first("bench", "--key=few-time", "--count=4")
        self.first("bench", "--key=drained", "--count=4")
        self.second("bench", "--key=drained", "--count=4", "--batch=2")
        self.wait_for_values("leafkeep:leaves_per_day > 0", {"drained": 8, "few-time": 4})
        self.assertEqual(query("leafkeep:days_left"), {})
        self.assertEqual(firing(), set())

        self.second("bench", "--key=drained", "--count=24")
        with self.assertRaisesRegex(CommandFailed, "KEY_EXHAUSTED"):
            self.first("sign", "--key=drained", "-", "-o", new_folder() / "signature")
        alerts = self.prometheus.wait_for("an alert", firing)
        self.assertEqual(alerts, {("LeafkeepKeyExhausted", "drained")})

        self.check_a_hand_over_is_not_use()
        self.check_the_forecast_is_the_daemons()
        self.check_a_call_that_waits_alerts()
        self.check_rules_name_real_metrics()
        self.check_dashboard()

    def test_a_version_that_is_used_by_number(self) -> None:
        self.first("key", "create", "named", "--algorithm", TINY)
        self.first("key", "rotate", "named")
        second_version = 'leafkeep:version_is_primary{version="2"}'
        self.wait_for_values(second_version, {"named": 0})
        self.first("key", "advance", "named", "--key-version=2", "--to=31", "--yes")
        self.wait_for_values('leafkeep:signatures_remaining{version="2"}', {"named": 1})
        self.assertEqual(set(query("leafkeep:version_in_use", "version")), {"1"})

        self.second("sign", "--key=named", "--key-version=2", "-", "-o", new_folder() / "signature")
        exhausted = 'ALERTS{alertname="LeafkeepKeyExhausted", version="2"}'
        self.wait_for_values(exhausted, {"named": 1})

    def test_a_runaway_caller_pages_while_half_is_left_and_is_found(self) -> None:
        self.first("key", "create", "firmware", "--algorithm=LMS-SHA256_M32_H10_W2")
        self.first("bench", "--key=firmware", "--count=3")
        self.wait_for_values("leafkeep:leaves_signed", {"firmware": 3})
        left = 1021
        while not firing():
            self.assertGreater(left, 512)
            self.ci("bench", "--key=firmware", "--count=20")
            left -= 20
            time.sleep(0.5)
        (alert,) = [alert for alert in api("alerts")["alerts"] if alert["state"] == "firing"]
        self.assertEqual(alert["labels"]["alertname"], "LeafkeepKeyDraining")
        self.assertEqual(alert["labels"]["severity"], "critical")

        command = alert["annotations"]["description"].partition(": ")[2]
        settings = (
            f"PATH={program('leafkeep').parent}:{os.environ['PATH']}",
            "LEAFKEEP_PLAINTEXT=1",
            f"LEAFKEEP_SERVER={REPLICAS[0]}:7450",
        )
        counts = run("env", *settings, "bash", "-eo", "pipefail", "-c", command)
        self.assertEqual(counts.split(), [str(1021 - left), "ci", "3", "plaintext"])

    def check_the_forecast_is_the_daemons(self) -> None:
        # Its four signatures become those of the last four weeks.
        ages = "now() - (4 - leaf) * interval '7 days'"
        run(
            "psql",
            self.database,
            f"--command=UPDATE ledger SET at = {ages} WHERE leaf < 4 AND kind = 1",
        )
        self.first("bench", "--key=few-time", "--count=1")
        days = self.prometheus.wait_for(
            "a forecast", lambda: query('leafkeep:days_left{key="few-time"}')
        )
        shown = json.loads(self.second("key", "show", "few-time", "--json"))["versions"][0]
        self.assertAlmostEqual(days["few-time"], 95 / 5 * 28, delta=1)
        self.assertAlmostEqual(days["few-time"], shown["days_left"], delta=0.1)

    def check_a_hand_over_is_not_use(self) -> None:
        folder = new_folder()
        database = Postgres(self, "127.0.0.4").uri
        other = (f"--database={database}", f"--witness={folder}/witness", f"--kek={folder}/kek")
        run(program("leafkeepd"), "init", *other)
        run(program("leafkeepd"), "site", *other, "-o", folder / "site")
        self.first("key", "create", "shared", "--algorithm", TINY, "--exportable")
        self.wait_for_values('leafkeep:leaves_signed{key="shared"}', {"shared": 0})
        files = ("--to", folder / "site", "-o", folder / "package")
        hand_over = ("hand-over", "--key=shared", "--leaves=30", "--yes")
        run(program("leafkeepd"), *hand_over, *self.stores, *files)
        self.wait_for_values('leafkeep:signatures_remaining{key="shared"}', {"shared": 2})
        self.wait_for_values('leafkeep:signatures_remaining:ratio{key="shared"}', {"shared": 1})
        self.wait_for_values('leafkeep:leaves_per_day{key="shared"}', {"shared": 0})

    def check_a_call_that_waits_alerts(self) -> None:
        with self.assertRaisesRegex(CommandFailed, "APPROVAL_REQUIRED"):
            self.ci("sign", "--key=rotated", "-", "-o", new_folder() / "signature")
        alert = ("LeafkeepApprovalsWaiting", "rotated")
        self.prometheus.wait_for("its alert", lambda: alert in firing())

    def check_rules_name_real_metrics(self) -> None:
        needs_a_tpm = {"leafkeep_anchor_up"}
        named = set(re.findall(r"leafkeep_\w+", RULES.read_text())) - needs_a_tpm
        self.assertLessEqual(named, set(api("label/__name__/values")))
        for group in api("rules")["groups"]:
            self.assertEqual({rule["health"] for rule in group["rules"]}, {"ok"})

    def check_dashboard(self) -> None:
        dashboard = json.loads(DASHBOARD.read_text())
        table, *panels = dashboard["panels"]
        days, dates, left, _, successor = (
            query(filled_in(each["expr"])) for each in table["targets"]
        )
        self.assertEqual(sorted(days, key=days.__getitem__)[:2], ["drained", "few-time"])
        self.assertEqual(left, {"drained": 0, "rotated": 32, "few-time": 95, "shared": 2})
        self.assertAlmostEqual(
            dates["few-time"] / 1000, time.time() + days["few-time"] * 86400, delta=3600
        )
        self.assertEqual(successor, dict.fromkeys(left, 0))
        self.first("key", "rotate", "drained")
        self.wait_for_values(filled_in(table["targets"][4]["expr"]), {**successor, "drained": 2})

        for panel in [inner for outer in panels for inner in outer.get("panels", [outer])]:
            for target in panel["targets"]:
                for label in re.findall(r"{{(\w+)}}", target["legendFormat"]) or ["key"]:
                    values = query(filled_in(target["expr"]), label)
                    self.assertTrue(values, target)
                    self.assertEqual("" in values, "{{" not in target["legendFormat"], target)

        choices = {}
        for variable in dashboard["templating"]["list"]:
            if call := re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]):
                choices[variable["name"]] = set(query(filled_in(call[1]), call[2]))
        keys = {"drained", "rotated", "few-time", "shared"}
        self.assertEqual(choices, {"namespace": {""}, "job": {"leafkeep"}, "key": keys})
