"""What the chart renders and refuses, with no cluster."""

import json
import re
import shutil
import textwrap
import unittest
from pathlib import Path

from support import CHART, VALUES, CommandFailed, new_folder, program, run

REFUSED = {
    "image.repository=": "Set image.repository",
    "kek.secretName=": "never generates a KEK",
    "kek.keys={pkcs11:object=k?pin-value=1234}": "use pin-source",
    "kek.keys={../tls/tls.key}": "/kek/keys/0",
    "tls.secretName=": "only mutual TLS",
    "tls.clientCaSecretName=": "only mutual TLS",
    "tokens.enabled=true": "Set policy.issuers",
    "policy.issuers[0].name=ci": "/policy/issuers/0",
    "daemon.extraArgs={--allow-tokens}": "must not hold --allow-tokens",
    "extraEnv[0].name=LEAFKEEP_CONFIG": "must not hold LEAFKEEP_CONFIG",
    "policy.rules=null": "rules",
    "policy.rules[0].rights={everything}": "/policy/rules/0/rights",
    "policy.approvals[0].count=0": "/policy/approvals/0",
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
    "kek.inMemory=true": "Set either kek.secretName",
    "kek.secretName=,kek.inMemory=true": "Set initContainers",
    "trial=true": "would ignore yours",
    "replicas=1,witness.secretName=,witness.claimName=v,prune.schedule=@daily": "kubectl exec",
    "monitoring.leadDaysByKey.Boot.successor=9": "Boot",
    "runAs.user=0": "/runAs/user",
    "replicaCount=2": "replicaCount",
}


def render(*options: str) -> str:
    return run("helm", "template", "signer", CHART, "--namespace=prod", *VALUES, *options)


def rules_in(rendered: str) -> Path:
    spec = rendered.split("kind: PrometheusRule")[1].split("\nspec:\n")[1].split("\n---")[0]
    rules = new_folder() / "rules.yml"
    rules.write_text(textwrap.dedent(spec))
    return rules


class ChartTest(unittest.TestCase):
    def test_approvals_reach_the_policy_file(self) -> None:
        rule = '[{"keys": ["a"], "for": ["sign"], "count": 2, "expires_after_seconds": 2592000}]'
        rendered = render(
            f"--set-json=policy.approvals={rule}", "--set=policy.rules[0].rights={approve}"
        )
        self.assertIn('"expires_after_seconds": 2592000,', rendered)

    def test_the_http_port_and_the_way_to_an_issuer_are_closed_until_needed(self) -> None:
        self.assertNotRegex(render(), "7452|6443|allow-tokens|serviceAccountToken")
        self.assertIn("port: 7452, protocol", render("--set=http.enabled=true"))

        issuer = 'policy.issuers=[{"name": "ci", "issuer": "https://ci", "audience": "a"}]'
        tokens = (f"--set-json={issuer}", "--set=tokens.enabled=true,tls.clientCaSecretName=")
        self.assertIn("port: 6443, protocol", render(*tokens))
        self.assertNotIn("leafkeep/client-ca", render(*tokens))
        offline = render(*tokens, "--set=policy.issuers[0].jwks_file=f,tokens.configMapName=keys")
        self.assertNotIn("6443", offline)
        self.assertIn('configMap: {name: "keys"}', offline)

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

    def test_names_all_that_is_missing_at_once(self) -> None:
        with self.assertRaises(CommandFailed) as refusal:
            run("helm", "template", "signer", CHART)
        for value in (
            "image.repository",
            "kek.secretName",
            "tls.secretName",
            "policy.rules",
            "database.secretName",
            "witness.secretName",
            "trial=true",
        ):
            self.assertIn(value, str(refusal.exception))
        self.assertIn("need 6 change", str(refusal.exception))

    def test_a_trial_is_one_deployment_on_amd64(self) -> None:
        trial = run("helm", "template", "signer", CHART, "--set=trial=true,image.repository=r")
        self.assertEqual(re.findall(r"(?m)^kind: (.*)", trial), ["Deployment"])
        for rendered, pods in ((trial, 1), (render("--set=nodeSelector.disk=ssd"), 2)):
            self.assertEqual(rendered.count('"kubernetes.io/arch":"amd64"'), pods)

    def test_works_as_a_subchart(self) -> None:
        parent = new_folder()
        shutil.copytree(CHART, parent / "charts/leafkeep")
        wanted = {"name": "leafkeep", "version": "*", "condition": "leafkeep.enabled"}
        chart = {"apiVersion": "v2", "name": "parent", "version": "1.0.0", "dependencies": [wanted]}
        (parent / "Chart.yaml").write_text(json.dumps(chart))
        values = "--set=global.site=a,leafkeep.trial=true,leafkeep.image.repository=r"
        for enabled, kinds in (("true", 1), ("false", 0)):
            rendered = run(
                "helm", "template", "p", parent, values, f"--set=leafkeep.enabled={enabled}"
            )
            self.assertEqual(rendered.count("\nkind: "), kinds)
        self.assertEqual(run("helm", "template", "p", CHART, "--set=enabled=false").strip(), "")

    def test_jobs_get_the_init_containers_and_only_daemons_the_sidecars(self) -> None:
        rendered = render(
            "--set=initContainers[0].name=before,sidecars[0].name=beside,prune.schedule=@daily"
        )
        self.assertEqual(
            (rendered.count('"name":"before"'), rendered.count("name: beside")), (3, 1)
        )

    def test_dns_may_be_on_openshifts_port(self) -> None:
        self.assertEqual(render().count("{port: 5353, protocol: UDP}"), 2)

    def test_the_lead_times_reach_the_rules(self) -> None:
        lead = {
            "leadDays": {"successor": 30, "runningOut": 7, "certificate": 14},
            "leadDaysByKey": {
                "boot.*": {"successor": 365},
                "boot.rom": {"successor": 900, "runningOut": 90},
            },
        }
        labels = '{namespace="prod", job="signer-leafkeep", key="%s"}'
        days = {"boot.rom": (900, 90), "boot.app": (365, 7), "boots": (30, 7)}
        case = {
            "input_series": [
                {"series": "leafkeep:version_is_primary" + labels % key, "values": "1"}
                for key in days
            ],
            "promql_expr_test": [
                {
                    "expr": f"sum by (namespace, job, key) (leafkeep:lead_days:{kind})",
                    "exp_samples": [
                        {"labels": labels % key, "value": days[key][i]} for key in days
                    ],
                }
                for i, kind in enumerate(("successor", "running_out"))
            ],
        }
        rules = rules_in(
            render(f"--set-json=monitoring={json.dumps(lead)}", "--set=monitoring.rules=true")
        )
        self.assertIn("expr: 14 * leafkeep:certificate_days_left", rules.read_text())
        rules.with_name("test.yml").write_text(
            json.dumps({"rule_files": [str(rules)], "tests": [case]})
        )
        run("promtool", "test", "rules", rules.with_name("test.yml"))

    def test_no_job_confirms_a_key(self) -> None:
        def job(*args: str) -> str:
            return render("--is-upgrade", f"--set-json=maintenance={json.dumps(args)}")

        self.assertIn("- reseed", job("reseed", "--yes"))
        for leaf in (["--next-leaf=9"], ["--next-leaf", "9"]):
            with self.assertRaisesRegex(CommandFailed, "must not hold --next-leaf"):
                job("reseed", "--key=firmware", *leaf, "--yes")

    def test_only_the_pods_group_may_read_the_kek(self) -> None:
        for assigned in ("false", "true"):
            rendered = render(f"--set=runAs.assignedByCluster={assigned}")
            volumes = re.findall(r"- name: kek\n +secret: (.*)", rendered)
            self.assertEqual(volumes, ['{secretName: "leafkeep-kek", defaultMode: 0440}'] * 2)

    def test_makes_no_secret_and_nothing_random(self) -> None:
        self.assertNotIn("kind: Secret", render())
        self.assertEqual(render(), render())

    def test_an_empty_list_of_callers_admits_nobody(self) -> None:
        self.assertIn("port: 7450, protocol", render())
        self.assertNotIn("port: 7450, protocol", render("--set-json=networkPolicy.callers=[]"))

    def test_argo_cd_runs_no_hook(self) -> None:
        hooks = [item for item in render().split("\n---\n") if "helm.sh/hook:" in item]
        self.assertEqual(len(hooks), 2)
        for hook in hooks:
            self.assertIn("\n    argocd.argoproj.io/hook: Skip\n", hook)

    def test_init_can_be_left_out(self) -> None:
        self.assertIn("signer-leafkeep-init", render())
        self.assertNotIn("signer-leafkeep-init", render("--set=initOnInstall=false"))

    def test_the_certificate_has_the_full_names_of_both_services(self) -> None:
        for service in ("signer-leafkeep", "signer-leafkeep-headless"):
            self.assertIn(f"- {service}.prod.svc.cluster.local\n", render())
            self.assertIn(f"- {service}.prod.svc.east\n", render("--set=tls.clusterDomain=east"))

    def test_the_job_and_the_daemons_run_as_whom_the_values_say(self) -> None:
        def ids(values: str) -> list[str]:
            rendered = render(f"--set-json={values}")
            self.assertEqual(rendered.count("runAsNonRoot: true"), 2)
            return re.findall(r"(?:runAsUser|runAsGroup|fsGroup): (.*)", rendered)

        self.assertEqual(ids("runAs={}"), ["65532"] * 6)
        self.assertEqual(ids('runAs={"user":1000680000,"group":0}'), ["1000680000", "0", "0"] * 2)
        self.assertEqual(ids("runAs.assignedByCluster=true"), [])
        self.assertNotIn("serviceAccountName", render())
        self.assertEqual(render("--set=serviceAccountName=a").count('serviceAccountName: "a"'), 2)

    def test_rules_watch_only_their_own_release(self) -> None:
        rules = rules_in(render("--set=monitoring.runbookUrl=https://example.org/runbook"))
        spec = rules.read_text()
        run("promtool", "check", "rules", rules)

        selectors = re.findall(r"(?<!record: )\b(?:leafkeep[_:][\w:]+|up(?=\{))(.{0,40})", spec)
        self.assertTrue(selectors)
        for labels in selectors:
            self.assertRegex(labels, r'^\{namespace="prod", job="signer-leafkeep"')
        self.assertEqual(spec.count("- alert:"), spec.count("https://example.org/runbook#"))
