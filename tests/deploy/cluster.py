"""A Kubernetes control plane, and its namespaces."""

import base64
import json
import secrets
from pathlib import Path

from support import Authority, Json, Owner, Server, Word, new_folder, run

NODE_ADDRESS = "10.88.0.1"
SERVICE_RANGE = "10.89.0.0/24"
CONTROLLERS = (
    "cronjob deployment disruption endpointslice garbagecollector job persistentvolume-binder replicaset "
    "root-ca-cert-publisher serviceaccount"
)


class ControlPlane:
    """etcd, the API server, the controllers and the scheduler, in the tests' network namespace."""

    def __init__(self, owner: Owner) -> None:
        folder = new_folder()
        self._authority, self._token = Authority(), secrets.token_hex()
        cert, key = self._authority.issue("IP:127.0.0.1", f"IP:{NODE_ADDRESS}")
        accounts_key = folder / "accounts.key"  # RSA, as in real clusters: its tokens are longer.
        run("openssl", "genpkey", "-algorithm", "RSA", "-out", accounts_key)
        (folder / "tokens").write_text(f"{self._token},admin,1,system:masters\n")

        etcd = "http://127.0.0.1:2379"
        Server(
            owner,
            "etcd",
            f"--data-dir={folder}/etcd",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            "--listen-peer-urls=http://127.0.0.1:2380",
        )
        api = Server(
            owner,
            "kube-apiserver",
            "--bind-address=0.0.0.0",
            f"--advertise-address={NODE_ADDRESS}",
            "--endpoint-reconciler-type=none",
            f"--etcd-servers={etcd}",
            f"--tls-cert-file={cert}",
            f"--tls-private-key-file={key}",
            f"--token-auth-file={folder}/tokens",
            f"--service-cluster-ip-range={SERVICE_RANGE}",
            "--kubelet-preferred-address-types=InternalIP",
            f"--service-account-issuer=https://{NODE_ADDRESS}:6443",
            f"--service-account-key-file={accounts_key}",
            f"--service-account-signing-key-file={accounts_key}",
        )
        self.default = self._client("default")
        api.wait_for("the API server", lambda: self.default.kubectl("get", "--raw=/readyz"))
        options = (f"--kubeconfig={self.default.config}", "--secure-port=0", "--leader-elect=false")
        controllers = "--controllers=" + ",".join(CONTROLLERS.split())
        Server(owner, "kube-controller-manager", *options, controllers)
        Server(owner, "kube-scheduler", *options)

    def add_namespace(self, name: str) -> "Namespace":
        """Its Pod Security level is `restricted`."""
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        self.default.apply("v1", "Namespace", {"name": name, "labels": labels})
        return self._client(name)

    def add_kind(self, group: str, kind: str) -> None:
        """Lets the server store an operator's objects, whose fields it then does not check."""
        plural = kind.lower() + "s"
        schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
        version = {"name": "v1", "served": True, "storage": True}
        spec = {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{**version, "schema": {"openAPIV3Schema": schema}}],
        }
        metadata = {"name": f"{plural}.{group}"}
        self.default.apply(
            "apiextensions.k8s.io/v1", "CustomResourceDefinition", metadata, spec=spec
        )

    def _client(self, namespace: str) -> "Namespace":
        cluster = {
            "server": "https://127.0.0.1:6443",
            "certificate-authority-data": encoded(self._authority.cert.read_bytes()),
        }
        context = {"cluster": "test", "user": "test", "namespace": namespace}
        config = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": self._token}}],
            "contexts": [{"name": "test", "context": context}],
            "current-context": "test",
        }
        file = new_folder() / "kubeconfig"
        file.write_text(json.dumps(config))
        file.chmod(0o600)
        return Namespace(namespace, file)


def encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


class Namespace:
    """Runs commands as the cluster's administrator, with this as the current namespace."""

    def __init__(self, name: str, config: Path) -> None:
        self.name = name
        self.config = config

    def run(self, *command: Word, stdin: str = "") -> str:
        home = f"HOME={self.config.parent}"  # For the caches of kubectl and Helm.
        return run("env", f"KUBECONFIG={self.config}", home, *command, stdin=stdin)

    def kubectl(self, *args: Word, stdin: str = "") -> str:
        return self.run("kubectl", *args, stdin=stdin)

    def get(self, *args: str) -> Json:
        return dict(json.loads(self.kubectl("get", *args, "--output=json")))

    def select(self, kind: str, labels: dict[str, str]) -> list[Json]:
        selector = ",".join(f"{name}={value}" for name, value in labels.items())
        return list(self.get(kind, f"--selector={selector}")["items"])

    def apply(self, version: str, kind: str, metadata: Json, **fields: object) -> None:
        item = {"apiVersion": version, "kind": kind, "metadata": metadata, **fields}
        self.kubectl("apply", "--server-side", "--filename=-", stdin=json.dumps(item))

    def add_secret(self, name: str, files: dict[str, bytes]) -> None:
        data = {key: encoded(value) for key, value in files.items()}
        self.apply("v1", "Secret", {"name": name}, data=data)

    def secret(self, name: str) -> dict[str, bytes]:
        data = self.get("secret", name)["data"]
        return {key: base64.b64decode(value) for key, value in data.items()}
