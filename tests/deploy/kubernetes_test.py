"""The example of deploy/examples/cloudnativepg, from install to uninstall.

The test stands in for CloudNativePG and cert-manager, by making the Secrets that they would.
"""

import functools
import json
import secrets
import unittest

from cluster import NAMESPACE, Cluster, Json, Node
from support import (
    CHART,
    TINY,
    VALUES,
    Authority,
    CommandFailed,
    Server,
    Word,
    check_signing,
    get,
    new_folder,
    program,
    run,
    start_postgres,
    wait_for,
)


class KubernetesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.cluster = Cluster(self)
        self.node = Node(self.cluster)
        self.authority = Authority()
        self.cluster.add_kind("cert-manager.io", "Certificate")
        self.cluster.add_kind("monitoring.coreos.com", "PrometheusRule")
        self.cluster.add_kind("monitoring.coreos.com", "ServiceMonitor")
        self.cluster.add_secret("leafkeep-kek", {"kek": secrets.token_hex(32).encode()})
        self.add_authority("leafkeep-ca", self.authority)
        self.add_postgres("leafkeep-database", "127.0.0.2")
        self.add_postgres("leafkeep-witness", "127.0.0.3")

    def add_authority(self, name: str, authority: Authority) -> None:
        files = {"ca.crt": authority.cert.read_bytes(), "ca.key": authority.key.read_bytes()}
        self.cluster.add_secret(name, files)

    def add_postgres(self, name: str, address: str) -> None:
        host, authority = f"{name}-rw.{NAMESPACE}", Authority()
        cert, key = authority.issue(f"DNS:{host}")
        tls = ("--ssl=on", f"--ssl-cert-file={cert}", f"--ssl-key-file={key}")
        uri = start_postgres(self, address, *tls).replace(address, host)
        self.cluster.add_secret(f"{name}-app", {"uri": uri.encode()})
        self.add_authority(f"{name}-ca", authority)
        with self.node.hosts.open("a") as hosts:
            hosts.write(f"{address} {host}\n")

    def next_pod(self, component: str) -> Json:
        return wait_for(f"a {component} pod", lambda: self.cluster.pending_pods(component))[0]

    def run_job(self) -> str:
        pod = self.next_pod("job")
        output = self.node.container(pod).run()
        self.cluster.report(pod, "Succeeded")
        return output

    def install(self, *values: Word) -> None:
        helm = Server(self, *self.cluster.helm("install", "leafkeep", CHART, *VALUES, *values))
        helm.wait_for("the init Job", lambda: self.cluster.pending_pods("job"))
        self.run_job()
        self.assertEqual(helm.wait(), 0, helm.log())
        wanted = self.cluster.get("certificate", "leafkeep")["spec"]
        files = self.authority.issue(*(f"DNS:{name}" for name in wanted["dnsNames"]))
        self.cluster.add_secret(wanted["secretName"], {f.name: f.read_bytes() for f in files})

    def start_daemon(self, pod: Json) -> Server:
        server = self.node.container(pod).start(self)
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            server.wait_for(probe, functools.partial(self.probe, pod, probe))
        return server

    @staticmethod
    def probe(pod: Json, name: str) -> bool:
        (container,) = pod["spec"]["containers"]
        ports = {port["name"]: port["containerPort"] for port in container["ports"]}
        request = container[name]["httpGet"]
        try:
            return bool(get(f"http://127.0.0.1:{ports[request['port']]}{request['path']}"))
        except OSError:
            return False

    def caller(self, name: str) -> functools.partial[str]:
        cert, key = self.authority.issue(f"URI:spiffe://example.org/{name}")
        tls = ("--ca", self.authority.cert, "--cert", cert, "--cert-key", key)
        return functools.partial(run, program("leafkeep"), "--server=localhost:7450", *tls)

    def test_life_of_a_release(self) -> None:
        admin, release = self.caller("admin"), self.caller("release")
        self.install()
        with self.assertRaisesRegex(CommandFailed, "violates PodSecurity"):
            self.cluster.kubectl("run", "careless", "--image=leafkeep")

        pod = self.next_pod("daemon")
        daemon = self.start_daemon(pod)
        admin("key", "create", "firmware", "--algorithm", TINY)
        check_signing(self, release, new_folder())
        with self.assertRaisesRegex(CommandFailed, "NOT_ALLOWED"):
            check_signing(self, admin, new_folder())
        self.check_selectors()

        # A pod that is told to stop turns unready, yet signs until it has left the Service.
        daemon.ask_to_stop()
        daemon.wait_for("the drain", lambda: not self.probe(pod, "readinessProbe"))
        release("sign", "--key=firmware", "-", "-o", new_folder() / "signature", stdin="late")
        self.assertEqual(daemon.wait(), 0)

        self.check_change_of_kek()
        check_signing(self, release, new_folder())
        admin("audit", "check")
        self.assertRegex(get("http://127.0.0.1:7451/metrics"), r"leafkeep_leaves_used{.*} 3\n")
        self.daemon.stop()

        self.check_wrong_database_ca_is_refused()
        run(*self.cluster.helm("uninstall", "leafkeep"))
        self.assertIn("kek", self.cluster.secret("leafkeep-kek"))
        self.check_file_witness()

    def check_selectors(self) -> None:
        def selected(kind: str, labels: Json) -> list[Json]:
            selector = ",".join(f"{name}={value}" for name, value in labels.items())
            return list(self.cluster.get(kind, f"--selector={selector}")["items"])

        monitor = self.cluster.get("servicemonitor", "leafkeep")["spec"]
        (scraped,) = selected("services", monitor["selector"]["matchLabels"])
        self.assertEqual(scraped["metadata"]["labels"][monitor["jobLabel"]], "leafkeep")
        ports = {port["name"]: port["port"] for port in scraped["spec"]["ports"]}
        self.assertEqual(ports[monitor["endpoints"][0]["port"]], 7451)
        for labels in (
            scraped["spec"]["selector"],
            self.cluster.get("service", "leafkeep")["spec"]["selector"],
            self.cluster.get("pdb", "leafkeep")["spec"]["selector"]["matchLabels"],
        ):
            self.assertEqual(len(selected("pods", labels)), 3)

    def upgrade(self, *values: Word) -> Json:
        """Returns the pod that the rollout makes."""
        old = {pod["metadata"]["name"] for pod in self.cluster.get("pods")["items"]}
        run(*self.cluster.helm("upgrade", "leafkeep", CHART, *VALUES, *values))

        def new_pods() -> list[Json]:
            pods = self.cluster.pending_pods("daemon")
            return [pod for pod in pods if pod["metadata"]["name"] not in old]

        return wait_for("the rollout", new_pods)[0]

    def check_change_of_kek(self) -> None:
        """Leaves a daemon running that holds only the new KEK."""
        keks = {**self.cluster.secret("leafkeep-kek"), "new": secrets.token_hex(32).encode()}
        self.cluster.add_secret("leafkeep-kek", keks)
        rewrap = ("--set=kek.keys={new,kek}", "--set=maintenance={rewrap}", "--is-upgrade")
        only_job = "--show-only=templates/job.yaml"
        job = run(*self.cluster.helm("template", "leafkeep", CHART, *VALUES, *rewrap, only_job))
        self.cluster.kubectl("create", "--filename=-", stdin=job)
        self.assertIn("moved to the first KEK: 1", self.run_job())

        pod = self.upgrade("--set=kek.keys={new}", "--set=daemon.drainDelaySeconds=0")
        self.daemon = self.start_daemon(pod)
        self.assertEqual(self.cluster.secret("leafkeep-kek"), keks)

    def check_wrong_database_ca_is_refused(self) -> None:
        pod = self.upgrade("--set=database.caSecretName=leafkeep-witness-ca")
        with self.assertRaisesRegex(CommandFailed, "certificate verify failed"):
            self.node.container(pod).run()

    def check_file_witness(self) -> None:
        self.cluster.kubectl("delete", "replicasets,pods", "--all")
        self.add_postgres("single", "127.0.0.4")
        values = {
            "replicas": 1,
            "database": {"secretName": "single-app", "caSecretName": "single-ca"},
            "witness": {"secretName": "", "caSecretName": "", "claimName": "witness"},
            "daemon": {"drainDelaySeconds": 0, "host": "[::]"},
        }
        self.install(f"--set-json={json.dumps(values)}")
        self.start_daemon(self.next_pod("daemon"))
        self.caller("admin")("key", "create", "firmware", "--algorithm", TINY)
        check_signing(self, self.caller("release"), new_folder())
