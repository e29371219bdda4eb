"""The chart on a real cluster of one node, from install to uninstall."""

import contextlib
import functools
import json
import re
import secrets
import socket
import sys
import unittest
from collections.abc import Callable

from cluster import NODE_ADDRESS, ControlPlane
from images import REPOSITORY, SANDBOX, VAULT
from installation import Installation, is_ready, name_of
from load import BATCH, Load
from node import Node
from support import (
    LAST_RELEASE,
    TINY,
    CommandFailed,
    Json,
    Server,
    check_signing,
    documented,
    get,
    new_folder,
    program,
    run,
    wait_for,
)

ADMIN = {
    "callers": ["spiffe://example.org/admin"],
    "keys": ["*"],
    "rights": ["read", "audit", "admin"],
}


VAULT_TRUSTS_THE_CLUSTER = f"""
vault auth enable kubernetes
kubectl config view --raw -o json >config
jq -r '.clusters[0].cluster["certificate-authority-data"]' config | base64 -d >cluster.crt
vault write auth/kubernetes/config kubernetes_host=https://{NODE_ADDRESS}:6443 \\
  kubernetes_ca_cert=@cluster.crt token_reviewer_jwt=$(jq -r .users[0].user.token config)
"""


class Scope(contextlib.ExitStack):
    """Owns what several tests share."""

    def addCleanup(self, function: Callable[[], object], /) -> None:
        self.callback(function)


def policy_for(signer: str) -> Json:
    rule = {"callers": [f"spiffe://example.org/{signer}"], "keys": ["*"], "rights": ["sign"]}
    return {"policy": {"rules": [ADMIN, rule]}}


def sign(leafkeep: Callable[..., str]) -> Json:
    options = ("--key=firmware", "--timeout=5", "--json", "-o", new_folder() / "signature")
    return dict(json.loads(leafkeep("sign", *options, "-", stdin=secrets.token_hex())))


def maintenance(*args: str) -> str:
    """The manual's commands, for another Job than its example."""
    script = documented("kubernetes.md", "Maintenance")
    script = re.sub(r"maintenance=\[.*\]", f"maintenance={json.dumps(args)}", script)
    return script.replace("leafkeep-prune", f"leafkeep-{args[0]}")


class KubernetesTest(unittest.TestCase):
    plane: ControlPlane
    node: Node

    @classmethod
    def setUpClass(cls) -> None:
        scope = cls.enterClassContext(Scope())
        cls.plane = ControlPlane(scope)
        cls.plane.add_kind("cert-manager.io", "Certificate")
        cls.plane.add_kind("monitoring.coreos.com", "PrometheusRule")
        cls.plane.add_kind("monitoring.coreos.com", "ServiceMonitor")
        cls.node = Node(scope, cls.plane)

    def setUp(self) -> None:
        self.namespace = self.plane.add_namespace(f"signing-{secrets.token_hex(2)}")
        self.site = Installation(self, self.namespace, self.node)
        self.admin, self.release = self.site.caller("admin"), self.site.caller("release")

    def assert_never_restarted(self, pods: list[Json]) -> None:
        restarts = {
            name_of(pod): pod["status"]["containerStatuses"][0]["restartCount"]
            for pod in self.site.pods()
        }
        self.assertEqual(restarts, {name_of(pod): 0 for pod in pods})

    def test_life_of_a_release(self) -> None:
        self.assertEqual(run("ip", "route", "show", "default"), "")
        with self.assertRaisesRegex(CommandFailed, "violates PodSecurity"):
            self.namespace.kubectl("run", "careless", "--image=leafkeep")

        self.site.install({})
        pods = self.site.wait_for_rollout()
        first_key = documented("kubernetes.md", "A complete example", block=1)
        self.site.shell("trap 'kill $!' EXIT\n" + first_key.replace("XMSS-SHA2_16_256", TINY))
        check_signing(self, self.release, new_folder())
        with self.assertRaisesRegex(CommandFailed, "NOT_ALLOWED"):
            sign(self.admin)
        sign(
            self.site.caller("release", self.site.service.replace("leafkeep", "leafkeep-headless"))
        )
        replicas = [self.site.caller("release", self.site.host_of(pod)) for pod in pods]
        self.assertEqual([sign(replica)["leaf"] for replica in replicas * 2], [2, 3, 4, 5])

        self.check_selectors()
        self.check_witness_outage(pods)
        self.check_outage_of_both_stores(pods)
        self.check_policy_change(pods)
        self.check_maintenance()
        self.check_drain(pods[0])
        self.check_change_of_kek()
        self.admin("audit", "check")

        self.namespace.run("helm", "uninstall", "leafkeep")
        wait_for("the pods to go", lambda: not self.site.pods())
        self.assertIn("kek", self.namespace.secret("leafkeep-kek"))

    def check_selectors(self) -> None:
        monitor = self.namespace.get("servicemonitor", "leafkeep")["spec"]
        (scraped,) = self.namespace.select("services", monitor["selector"]["matchLabels"])
        self.assertEqual(scraped["metadata"]["labels"][monitor["jobLabel"]], "leafkeep")
        ports = {port["name"]: port["port"] for port in scraped["spec"]["ports"]}
        address = (
            f"{name_of(scraped)}.{self.namespace.name}:{ports[monitor['endpoints'][0]['port']]}"
        )
        self.assertIn("leafkeep_build_info", get(f"http://{address}/metrics"))
        budget = self.namespace.get("pdb", "leafkeep")["status"]
        self.assertEqual((budget["currentHealthy"], budget["disruptionsAllowed"]), (2, 1))

    def check_witness_outage(self, pods: list[Json]) -> None:
        before = sign(self.release)["leaf"]
        self.site.witness.stop()
        wait_for("both replicas to turn unready", lambda: not any(map(is_ready, self.site.pods())))
        for pod in pods:
            with self.assertRaisesRegex(CommandFailed, "WITNESS_UNAVAILABLE"):
                sign(self.site.caller("release", self.site.host_of(pod)))
            probe = pod["spec"]["containers"][0]["livenessProbe"]["httpGet"]
            self.assertTrue(get(f"http://{self.site.host_of(pod)}:7451{probe['path']}"))

        self.site.witness.start()
        self.site.wait_for_rollout()
        self.assertEqual(sign(self.release)["leaf"], before + 1)
        self.assert_never_restarted(pods)

    def check_outage_of_both_stores(self, pods: list[Json]) -> None:
        before = sign(self.release)["leaf"]
        stores = (self.site.database, self.site.witness)
        for store in stores:
            store.stop()
        wait_for("both replicas to turn unready", lambda: not any(map(is_ready, self.site.pods())))
        for store in stores:
            store.start()
        wait_for("both replicas to turn ready", lambda: all(map(is_ready, self.site.pods())))
        self.site.wait_for_rollout()
        with self.assertRaisesRegex(CommandFailed, "KEY_UNCONFIRMED"):
            sign(self.release)
        self.admin("key", "confirm", "--all", "--yes")
        self.assertEqual(sign(self.release)["leaf"], before + 1)
        self.assert_never_restarted(pods)

    def check_policy_change(self, pods: list[Json]) -> None:
        self.site.upgrade(policy_for("successor"))
        for host in map(self.site.host_of, pods):
            successor = self.site.caller("successor", host)
            wait_for("the new policy", functools.partial(sign, successor))
            with self.assertRaisesRegex(CommandFailed, "NOT_ALLOWED"):
                sign(self.site.caller("release", host))
        self.assert_never_restarted(pods)

    def check_maintenance(self) -> None:
        output = self.site.shell(documented("kubernetes.md", "Maintenance"))
        self.assertIn("Ledger entries pruned: 0", output)
        # A Job that fails must end the wait too, and show why.
        self.assertIn("--yes", self.site.shell(maintenance("write-off")))
        self.assertEqual(self.namespace.get("jobs")["items"], [])

    def check_drain(self, pod: Json) -> None:
        """A pod that is told to stop signs on, while its callers learn that it is going."""
        leaving = self.site.caller("successor", self.site.host_of(pod))
        self.namespace.kubectl("delete", "pod", name_of(pod), "--wait=false")
        wait_for("the drain", lambda: "draining" in self.namespace.kubectl("logs", name_of(pod)))
        sign(leaving)

    def check_change_of_kek(self) -> None:
        keks = {**self.namespace.secret("leafkeep-kek"), "new": secrets.token_hex(32).encode()}
        self.namespace.add_secret("leafkeep-kek", keks)
        self.site.upgrade({"kek": {"keys": ["new", "kek"]}, "daemon": {"drainDelaySeconds": 1}})
        self.site.wait_for_rollout()
        self.assertIn("moved to the first KEK: 1", self.site.shell(maintenance("rewrap")))
        self.site.upgrade({"kek": {"keys": ["new"]}})
        for pod in self.site.wait_for_rollout():
            sign(self.site.caller("successor", self.site.host_of(pod)))
        self.assertEqual(self.namespace.secret("leafkeep-kek"), keks)

    def test_an_upgrade_from_the_last_release_under_load(self) -> None:
        values = {"image": {"tag": "old"}, **policy_for("release")}
        self.site.install(values, LAST_RELEASE / "deploy/chart")
        old_pods = self.site.wait_for_rollout()
        self.admin("key", "create", "firmware", "--algorithm=LMS-SHA256_M32_H15_W2")
        load = Load(self, self.release)
        load.wait_for_more()

        def ready_new_pods() -> list[Json]:
            pods = filter(is_ready, self.site.pods())
            return [p for p in pods if p["spec"]["containers"][0]["image"] == f"{REPOSITORY}:new"]

        # The rollout is held after its first new pod, to see what the old ones do beside it.
        patch = ("patch", "deployment/leafkeep", "--patch")
        self.namespace.kubectl(*patch, '{"spec": {"minReadySeconds": 500}}')
        with load.excused():
            self.site.upgrade({"image": {"tag": "new"}})
            (new,) = map(self.site.host_of, wait_for("a new pod", ready_new_pods))
            with self.assertRaisesRegex(CommandFailed, "KEY_UNCONFIRMED"):
                sign(self.site.caller("release", new))
            self.site.caller("admin", new)("key", "confirm", "--all", "--yes")
            for pod in old_pods:
                with self.assertRaisesRegex(CommandFailed, "DATABASE_UNAVAILABLE"):
                    sign(self.site.caller("release", self.site.host_of(pod)))
            self.namespace.kubectl(*patch, '{"spec": {"minReadySeconds": 0}}')
            self.site.wait_for_rollout()
            wait_for("the old pods to go", lambda: len(self.site.pods()) == 2)
        load.wait_for_more()
        load.stop()

        # An LMS signature starts with its leaf.
        leaves = [int.from_bytes(file.read_bytes()[:4]) for file in load.folder.glob("*.sig")]
        self.assertEqual(sorted(leaves), list(range(BATCH * len(load.seconds))))
        ledger = new_folder() / "ledger"
        self.admin("audit", "check")
        self.admin("audit", "export", "-o", ledger)
        self.admin("audit", "check", "--export", ledger, "--signatures", load.folder)
        print(f"{len(leaves)} signed, slowest in {max(load.seconds):.1f} s", file=sys.stderr)

    def test_a_service_account_signs_with_its_token(self) -> None:
        self.site.install({"replicas": 1, "daemon": {"drainDelaySeconds": 1}})
        self.site.wait_for_rollout()
        self.admin("key", "create", "firmware", "--algorithm", TINY)
        guide = "kubernetes.md"
        self.site.shell(documented(guide, "Trust the cluster"))
        caller = f"oidc:cluster:system:serviceaccount:{self.namespace.name}:release"
        self.assertIn(
            caller, wait_for("the token", lambda: self.site.shell(documented(guide, "Sign")))
        )

        ca = new_folder() / "ca.crt"
        ca.write_bytes(self.namespace.secret("leafkeep-ca")["ca.crt"])

        def post(*account: str) -> str:
            token = self.namespace.kubectl("create", "token", *account).strip()
            url = f"https://{self.site.service}:7452/leafkeep.v1.SigningService/Sign"
            options = ("--noproxy", "*", "--cacert", ca, "--oauth2-bearer", token)
            return run("curl", *options, "--json", '{"key": "firmware"}', url)

        self.assertIn("another audience", post("release"))
        self.assertIn("NOT_ALLOWED", post("default", "--audience=leafkeep"))
        self.assertEqual(json.loads(post("release", "--audience=leafkeep"))["leaf"], "1")

        # A pod signs with the token that the kubelet gives it, under a rule for what that says.
        wanted = {
            "kubernetes.io": {"pod": {"name": "job-*"}, "serviceaccount": {"name": "default"}}
        }
        policy = json.loads(self.namespace.run("helm", "get", "values", "leafkeep", "-o", "json"))[
            "policy"
        ]
        rule = {"callers": ["oidc:cluster:*"], "claims": wanted, "keys": ["*"], "rights": ["sign"]}
        self.site.upgrade({"policy": {"rules": [*policy["rules"], rule]}})
        self.site.wait_for_rollout()
        self.site.wait_for_log('"event":"reloaded","file":"policy"')
        sign = ("sign", "--key=firmware", "/credentials/ca.crt", "--output=/dev/null")
        self.site.run_in_pod("job-of-release-4-2-0", *sign)
        with self.assertRaisesRegex(CommandFailed, "NOT_ALLOWED"):
            self.site.run_in_pod("stranger", *sign)
        bound = ("--audience=leafkeep", "--bound-object-kind=Pod", "--bound-object-name=stranger")
        self.assertGreater(len(self.namespace.kubectl("create", "token", "default", *bound)), 1024)

    def test_a_trial_signs_by_its_notes_and_only_a_port_forward_reaches_it(self) -> None:
        values = f"trial=true,image.repository={REPOSITORY},image.tag=new"
        notes = self.site.shell(f"helm install leafkeep deploy/chart --set {values}")
        *steps, forward = re.findall(r"(?m)^  (.*)", notes.split("NOTES:")[1])
        self.assertIn("valid", self.site.shell("\n".join(steps)).lower())

        (pod,) = self.site.pods("trial")
        for port in (7450, 7451):
            with self.assertRaises(ConnectionRefusedError):
                socket.create_connection((pod["status"]["podIP"], port))
        forwarder = Server(self, "env", f"KUBECONFIG={self.namespace.config}", *forward.split())
        self.assertIn(
            "1,023 of 1,024", forwarder.wait_for("the page", lambda: get("http://127.0.0.1:7451/"))
        )
        leafkeep = functools.partial(run, program("leafkeep"), "--plaintext")
        leafkeep("sign", "--key=firmware", "-", "-o", new_folder() / "signature")
        forwarder.stop()

        self.namespace.kubectl("delete", "pod", name_of(pod))
        listing = f"{steps[0]} >&2\n{steps[1]}\ntrial key list --json"
        self.assertNotIn("firmware", wait_for("a new pod", lambda: self.site.shell(listing)))

    def test_the_kek_comes_from_vault_for_the_daemon_and_for_pruning(self) -> None:
        folder, guide = new_folder(), "kubernetes.md"
        dev = (
            "-dev-tls",
            f"-dev-tls-san={NODE_ADDRESS}",
            f"-dev-tls-cert-dir={folder}",
            "-dev-no-store-token",
        )
        vault = Server(
            self,
            "vault",
            "server",
            *dev,
            "-dev-root-token-id=root",
            f"-dev-listen-address={NODE_ADDRESS}:8200",
        )
        settings = f"""
            export VAULT_ADDR=https://{NODE_ADDRESS}:8200 VAULT_CACERT={folder}/vault-ca.pem
            export VAULT_TOKEN=root VAULT_IMAGE={VAULT} no_proxy='*'
        """
        vault.wait_for("Vault", lambda: self.site.shell(settings + "vault secrets enable transit"))
        self.site.shell(settings + VAULT_TRUSTS_THE_CLUSTER)
        self.namespace.kubectl("delete", "secret", "leafkeep-kek")
        steps = documented(guide, "Make the KEK") + documented(guide, "Have each pod unwrap it")
        self.site.shell(f"{settings}{steps}cp vault.yaml {folder}")

        sidecar = {
            "name": "beside",
            "image": SANDBOX,
            "securityContext": {
                "allowPrivilegeEscalation": False,
                "capabilities": {"drop": ["ALL"]},
            },
        }
        values = {
            "replicas": 1,
            "sidecars": [sidecar],
            "prune": {"schedule": "* * * * *", "keepDays": 30},
        }
        self.site.install(values | policy_for("release"), more=folder / "vault.yaml")
        self.site.wait_for_rollout()
        self.admin("key", "create", "firmware", "--algorithm", TINY, "--if-missing")
        self.namespace.kubectl("rollout", "restart", "deployment/leafkeep")
        self.site.wait_for_rollout()
        self.admin("key", "create", "firmware", "--algorithm", TINY, "--if-missing")
        check_signing(self, self.site.caller("release"), folder)
        wait_for(
            "a pruning",
            lambda: self.namespace.get("cronjob", "leafkeep-pruning")["status"].get(
                "lastSuccessfulTime"
            ),
        )

    def test_an_init_that_fails_is_not_tried_again(self) -> None:
        with self.assertRaisesRegex(CommandFailed, "pre-install"):
            self.site.install({"database": {"caSecretName": "leafkeep-witness-ca"}})
        (pod,) = self.site.pods("job")
        self.assertIn("certificate verify failed", self.namespace.kubectl("logs", name_of(pod)))

    def test_a_file_witness_under_another_user_with_init_by_hand(self) -> None:
        self.site.add_claim("witness")
        self.namespace.kubectl("create", "serviceaccount", "signer")
        self.site.install(
            {
                "replicas": 1,
                "initOnInstall": False,
                "witness": {"secretName": "", "caSecretName": "", "claimName": "witness"},
                "daemon": {"host": "[::]"},
                "runAs": {"user": 1000680000, "group": 4321},
                "serviceAccountName": "signer",
            }
        )
        self.site.wait_for_log("leafkeepd init")
        values = "helm get values leafkeep -o yaml >values.yaml\n"
        self.assertIn("are ready", self.site.shell(values + documented("kubernetes.md", "Argo CD")))

        (pod,) = self.site.wait_for_rollout()
        self.assertEqual(pod["spec"]["serviceAccountName"], "signer")
        self.admin("key", "create", "firmware", "--algorithm", TINY)
        check_signing(self, self.release, new_folder())
        (mark,) = self.node.root.glob("srv/*/witness/*.mark")
        self.assertEqual((mark.stat().st_uid, mark.stat().st_gid), (1000680000, 4321))

        self.assertIn(
            "another leafkeepd", self.site.shell(maintenance("prune", "--keep-days=1", "--yes"))
        )
        in_the_pod = documented("kubernetes.md", "Maintenance", block=1)
        self.assertIn("Ledger entries pruned: 0", self.site.shell(in_the_pod))

        # The next pod has an empty /dev/shm, and the database vouches for its witness.
        self.namespace.kubectl("rollout", "restart", "deployment/leafkeep")
        self.site.wait_for_rollout()
        self.assertEqual(sign(self.release)["leaf"], 1)
