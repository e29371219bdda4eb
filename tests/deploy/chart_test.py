"""What the chart renders and refuses, with no cluster."""

import re
import textwrap
import unittest

from support import CHART, VALUES, CommandFailed, new_folder, program, run

REFUSED = {
    "image.repository=": "Set image.repository",
    "kek.secretName=": "never generates a KEK",
    "kek.keys={pkcs11:object=k?pin-value=1234}": "use pin-source",
    "kek.keys={../tls/tls.key}": "/kek/keys/0",
    "tls.secretName=": "only mutual TLS",
    "tls.clientCaSecretName=": "only mutual TLS",
    "policy.rules=null": "rules",
    "policy.rules[0].rights={everything}": "/policy/rules/0/rights",
    "database.secretName=": "Set database.secretName",
    "witness.secretName=": "exactly one of",
    "witness.claimName=volume": "exactly one of",
    "witness.secretName=,witness.claimName=volume": "serves one replica",
    "witness.secretName=leafkeep-database-app": "must not be the database",
    "daemon.extraArgs={--plaintext}": "must not hold --plaintext",
    "daemon.extraArgs={--witness=/tmp}": "must not hold --witness",
    "extraEnv[0].name=LEAFKEEP_WITNESS": "must not hold LEAFKEEP_WITNESS",
    "networkPolicy.scrapers=null": "Set networkPolicy.scrapers",
    "maintenance={reseed,--yes}": "must not run maintenance",
    "replicaCount=2": "replicaCount",
}


def render(*options: str) -> str:
    return run("helm", "template", "signer", CHART, "--namespace=prod", *VALUES, *options)


class ChartTest(unittest.TestCase):
    def test_passes_helm_lint(self) -> None:
        run("helm", "lint", "--strict", "--kube-version=1.34.0", CHART, *VALUES)

    def test_has_the_version_of_the_programs(self) -> None:
        version = run(program("leafkeepd"), "--version").split()[1]
        self.assertIn(f'image: "leafkeep:{version}"', render())

    def test_refuses_unsafe_or_incomplete_values(self) -> None:
        for values, advice in REFUSED.items():
            with (
                self.subTest(values),
                self.assertRaisesRegex(CommandFailed, f"(?s)Error.*{advice}"),
            ):
                render(f"--set={values}")

    def test_makes_no_secret_and_nothing_random(self) -> None:
        self.assertNotIn("kind: Secret", render())
        self.assertEqual(render(), render())

    def test_an_empty_list_of_callers_admits_nobody(self) -> None:
        self.assertIn("port: 7450, protocol", render())
        self.assertNotIn("port: 7450, protocol", render("--set-json=networkPolicy.callers=[]"))

    def test_rules_watch_only_their_own_release(self) -> None:
        rendered = render("--set=monitoring.runbookUrl=https://example.org/runbook")
        spec = rendered.split("kind: PrometheusRule")[1].split("\nspec:\n")[1].split("\n---")[0]
        rules = new_folder() / "rules.yml"
        rules.write_text(textwrap.dedent(spec))
        run("promtool", "check", "rules", rules)

        selectors = re.findall(r"(?<!record: )\b(?:leafkeep[_:][\w:]+|up(?=\{))(.{0,40})", spec)
        self.assertTrue(selectors)
        for labels in selectors:
            self.assertRegex(labels, r'^\{namespace="prod", job="signer-leafkeep"')
        self.assertEqual(spec.count("- alert:"), spec.count("https://example.org/runbook#"))
