"""The example of deploy/examples/cloudnativepg, in a namespace of its own.

This stands in for CloudNativePG and cert-manager, by making the Services and Secrets that they would.
"""

import functools
import json
import os
import secrets
from pathlib import Path

from cluster import Namespace
from images import REPOSITORY
from node import Node
from support import (
    CHART,
    CHECKOUT,
    EXAMPLE,
    PATIENCE_SECONDS,
    Authority,
    CommandFailed,
    Json,
    Owner,
    Postgres,
    new_folder,
    program,
    run,
    wait_for,
)

TIMEOUT = f"--timeout={PATIENCE_SECONDS - 10}s"


def name_of(item: Json) -> str:
    return str(item["metadata"]["name"])


def is_ready(pod: Json) -> bool:
    conditions = pod["status"].get("conditions", [])
    return any(each["type"] == "Ready" and each["status"] == "True" for each in conditions)


def as_options(values: Json) -> tuple[str, Path]:
    file = new_folder() / "values.json"
    file.write_text(json.dumps(values))
    return ("--values", file)


class Installation:
    """The release `leafkeep`, with its stores and callers."""

    def __init__(self, owner: Owner, namespace: Namespace, node: Node) -> None:
        self.namespace = namespace
        self.service = f"leafkeep.{namespace.name}.svc.cluster.local"
        self._owner, self._node, self._authority = owner, node, Authority()
        self._pod_domain = f"{namespace.name}.pod.cluster.local"
        namespace.add_secret("leafkeep-kek", {"kek": secrets.token_hex(32).encode()})
        self._add_authority("leafkeep-ca", self._authority)
        self._add_certificate("leafkeep-admin", "URI:spiffe://example.org/admin")
        self.database = self._add_postgres("leafkeep-database")
        self.witness = self._add_postgres("leafkeep-witness")
        everything = (
            "delete",
            "cronjobs,deployments,jobs,pods",
            "--all",
            "--grace-period=1",
            "--wait=false",
        )
        owner.addCleanup(lambda: namespace.kubectl(*everything))

    def install(self, values: Json, chart: Path = CHART, more: Path = Path(os.devnull)) -> None:
        """Returns once the init Job has ended. `values` and the file `more` change the example's."""
        usual = {
            "replicas": 2,
            "image": {"repository": REPOSITORY, "tag": "new", "pullPolicy": "Never"},
            "resources": {"requests": {"cpu": "100m"}},
            "tls": {"extraDnsNames": ["localhost", f"*.{self._pod_domain}"]},
        }
        options = (
            "--values",
            EXAMPLE / "values.yaml",
            *as_options(usual),
            *as_options(values),
            "--values",
            more,
        )
        self.namespace.run("helm", "install", "leafkeep", chart, TIMEOUT, *options)
        self.renew_certificate()

    def upgrade(self, values: Json) -> None:
        options = ("--reset-then-reuse-values", *as_options(values))
        self.namespace.run("helm", "upgrade", "leafkeep", CHART, *options)

    def renew_certificate(self) -> None:
        wanted = self.namespace.get("certificate", "leafkeep")["spec"]
        self._add_certificate(wanted["secretName"], *(f"DNS:{name}" for name in wanted["dnsNames"]))

    def shell(self, script: str) -> str:
        """Runs commands as in a clone, with the command line installed."""
        folder = new_folder()
        (folder / "deploy").symlink_to(CHECKOUT / "deploy")
        script = f"PATH={program('leafkeep').parent}:$PATH\n{script}"
        return self.namespace.run("env", "-C", folder, "bash", "-eo", "pipefail", "-c", script)

    def pods(self, component: str = "daemon") -> list[Json]:
        return self.namespace.select("pods", {"app.kubernetes.io/component": component})

    def wait_for_rollout(self) -> list[Json]:
        """Returns the replicas, once they are all of the latest kind and the Service leads to one."""
        self.namespace.kubectl("rollout", "status", "deployment/leafkeep", TIMEOUT)
        admin = self.caller("admin", f"leafkeep.{self.namespace.name}")
        wait_for("the Service", lambda: admin("key", "list", "--json"))
        return [pod for pod in self.pods() if "deletionTimestamp" not in pod["metadata"]]

    def wait_for_log(self, text: str) -> None:
        logs = ("logs", "--selector=app.kubernetes.io/component=daemon")
        wait_for(f"a pod to log {text!r}", lambda: text in self.namespace.kubectl(*logs))

    def host_of(self, pod: Json) -> str:
        return f"{pod['status']['podIP'].replace('.', '-')}.{self._pod_domain}"

    def caller(self, name: str, host: str = "") -> functools.partial[str]:
        """The command line, which calls `host` or else the Service."""
        cert, key = self._authority.issue(f"URI:spiffe://example.org/{name}")
        tls = ("--ca", self._authority.cert, "--cert", cert, "--cert-key", key)
        server = f"--server={host or self.service}:7450"
        return functools.partial(run, program("leafkeep"), server, *tls)

    def run_in_pod(self, name: str, *arguments: str) -> None:
        """Runs the command line in a new pod, which has only its service account's token."""
        address = self.pods()[0]["status"]["podIP"]  # Here pods have no route to a Service.
        access = ("--ca=/credentials/ca.crt", "--token-file=/credentials/token")
        container = {
            "name": "job",
            "image": f"{REPOSITORY}:new",
            "command": ["leafkeep", f"--server={self.service}:7450", *access, *arguments],
            "volumeMounts": [{"name": "credentials", "mountPath": "/credentials"}],
            "securityContext": {
                "allowPrivilegeEscalation": False,
                "capabilities": {"drop": ["ALL"]},
                "runAsNonRoot": True,
                "seccompProfile": {"type": "RuntimeDefault"},
            },
        }
        sources = [
            {"serviceAccountToken": {"audience": "leafkeep", "path": "token"}},
            {"secret": {"name": "leafkeep-ca", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
        ]
        spec = {
            "restartPolicy": "Never",
            "hostAliases": [{"ip": address, "hostnames": [self.service]}],
            "containers": [container],
            "volumes": [{"name": "credentials", "projected": {"sources": sources}}],
        }
        self.namespace.apply("v1", "Pod", {"name": name}, spec=spec)

        def phase() -> str:
            return str(self.namespace.get("pod", name)["status"]["phase"])

        wait_for(f"the pod {name}", lambda: phase() in ("Succeeded", "Failed"))
        if phase() == "Failed":
            raise CommandFailed(self.namespace.kubectl("logs", name))

    def add_claim(self, name: str) -> None:
        common = {"accessModes": ["ReadWriteOnce"], "storageClassName": ""}
        size = {"storage": "1Gi"}
        term = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "Exists"}]}
        volume = {
            "capacity": size,
            "local": {"path": self._node.new_volume()},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}},
        }
        claim = {"resources": {"requests": size}}
        self.namespace.apply("v1", "PersistentVolume", {"name": name}, spec=common | volume)
        self.namespace.apply("v1", "PersistentVolumeClaim", {"name": name}, spec=common | claim)

    def _add_authority(self, name: str, authority: Authority) -> None:
        files = {"ca.crt": authority.cert.read_bytes(), "ca.key": authority.key.read_bytes()}
        self.namespace.add_secret(name, files)

    def _add_certificate(self, secret: str, *names: str) -> None:
        files = {file.name: file.read_bytes() for file in self._authority.issue(*names)}
        self.namespace.add_secret(secret, {**files, "ca.crt": self._authority.cert.read_bytes()})

    def _add_postgres(self, name: str) -> Postgres:
        address, authority, service = self._node.new_address(), Authority(), f"{name}-rw"
        host = f"{service}.{self.namespace.name}"
        cert, key = authority.issue(f"DNS:{host}")
        tls = ("--ssl=on", f"--ssl-cert-file={cert}", f"--ssl-key-file={key}")
        server = Postgres(self._owner, address, *tls)
        self.namespace.apply("v1", "Service", {"name": service}, spec={"clusterIP": "None"})
        self.namespace.apply(
            "discovery.k8s.io/v1",
            "EndpointSlice",
            {"name": service, "labels": {"kubernetes.io/service-name": service}},
            addressType="IPv4",
            endpoints=[{"addresses": [address]}],
            ports=[{"name": "postgres", "port": 5432}],
        )
        uri = server.uri.replace(address, host)
        self.namespace.add_secret(f"{name}-app", {"uri": uri.encode()})
        self._add_authority(f"{name}-ca", authority)
        return server
