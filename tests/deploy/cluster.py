"""A Kubernetes control plane with no nodes, and a stand-in that runs one of its pods under runc."""

import base64
import json
import os
import re
import secrets
import unittest
from pathlib import Path
from typing import Any

from containers import Container, image
from support import Authority, Server, Word, new_folder, run

Json = dict[str, Any]
NAMESPACE = "signing"


class Cluster:
    """etcd, kube-apiserver and the controllers that make pods. Pod Security is `restricted`."""

    def __init__(self, test: unittest.TestCase) -> None:
        folder, authority, token = new_folder(), Authority(), secrets.token_hex()
        cert, key = authority.issue("IP:127.0.0.1")
        (folder / "tokens").write_text(f"{token},admin,1,system:masters\n")
        self._config = folder / "config"
        config = {
            "clusters": [
                {
                    "name": "test",
                    "cluster": {
                        "server": "https://127.0.0.1:6443",
                        "certificate-authority": str(authority.cert),
                    },
                }
            ],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self._config.write_text(json.dumps(config))
        self._config.chmod(0o600)
        self._options = (f"--kubeconfig={self._config}", f"--namespace={NAMESPACE}")

        etcd = "http://127.0.0.1:2379"
        Server(
            test,
            "etcd",
            f"--data-dir={folder}/etcd",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            "--listen-peer-urls=http://127.0.0.1:2380",
        )
        api = Server(
            test,
            "kube-apiserver",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--etcd-servers={etcd}",
            f"--tls-cert-file={cert}",
            f"--tls-private-key-file={key}",
            f"--token-auth-file={folder}/tokens",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--service-account-issuer=test",
            f"--service-account-key-file={cert}",
            f"--service-account-signing-key-file={key}",
        )
        api.wait_for("the API server", lambda: self.kubectl("get", "--raw=/readyz"))
        Server(
            test,
            "kube-controller-manager",
            f"--kubeconfig={self._config}",
            "--secure-port=0",
            "--leader-elect=false",
            "--controllers=deployment,job,replicaset,serviceaccount",
        )
        self.kubectl("create", "namespace", NAMESPACE)
        enforce = "pod-security.kubernetes.io/enforce=restricted"
        self.kubectl("label", "namespace", NAMESPACE, enforce)

    def kubectl(self, *args: Word, stdin: str = "") -> str:
        cache = f"--cache-dir={self._config.parent}"
        return run("kubectl", *self._options, cache, *args, stdin=stdin)

    def helm(self, *args: Word) -> tuple[Word, ...]:
        """The command, for `run` or a Server."""
        return ("helm", *self._options, *args)

    def get(self, *args: str) -> Json:
        return dict(json.loads(self.kubectl("get", *args, "--output=json")))

    def pending_pods(self, component: str) -> list[Json]:
        label = f"--selector=app.kubernetes.io/component={component}"
        return list(self.get("pods", label, "--field-selector=status.phase=Pending")["items"])

    def report(self, pod: Json, phase: str) -> None:
        """Sets the status that a kubelet would."""
        ready = {"type": "Ready", "status": str(phase == "Running")}
        patch = json.dumps({"status": {"phase": phase, "conditions": [ready]}})
        self.kubectl("patch", "pod", pod["metadata"]["name"], "--subresource=status", "-p", patch)

    def add_secret(self, name: str, files: dict[str, bytes]) -> None:
        data = {key: base64.b64encode(value).decode() for key, value in files.items()}
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "data": data}
        self.kubectl("apply", "--filename=-", stdin=json.dumps(secret))

    def secret(self, name: str) -> dict[str, bytes]:
        data = self.get("secret", name)["data"]
        return {key: base64.b64decode(value) for key, value in data.items()}

    def add_kind(self, group: str, kind: str) -> None:
        """Lets the server store an operator's objects, whose fields it then does not check."""
        plural = kind.lower() + "s"
        schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
        version = {"name": "v1", "served": True, "storage": True}
        definition = {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{plural}.{group}"},
            "spec": {
                "group": group,
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": plural},
                "versions": [{**version, "schema": {"openAPIV3Schema": schema}}],
            },
        }
        self.kubectl("create", "--filename=-", stdin=json.dumps(definition))


class Node:
    """Gives the image a pod's arguments, variables, files and user, as the API server has them."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._claims: dict[str, Path] = {}
        self.hosts = new_folder() / "hosts"  # In place of the cluster's DNS.
        self.hosts.touch()

    def container(self, pod: Json) -> Container:
        spec = pod["spec"]
        (wanted,) = spec["containers"]
        identity = spec["securityContext"]
        container = image().container(wanted["args"])
        container.user = f"{identity['runAsUser']}:{identity['runAsGroup']}"
        container.writable = not wanted["securityContext"]["readOnlyRootFilesystem"]
        container.env += [f"{name}={value}" for name, value in self._variables(wanted).items()]
        container.bind(self.hosts, "/etc/hosts")
        volumes = {volume["name"]: volume for volume in spec["volumes"]}
        for mount in wanted["volumeMounts"]:
            folder = self._folder(volumes[mount["name"]], identity["fsGroup"])
            container.bind(folder, mount["mountPath"], writable=not mount.get("readOnly"))
        return container

    def _variables(self, container: Json) -> dict[str, str]:
        values: dict[str, str] = {}
        for variable in container["env"]:
            if "value" in variable:
                value = re.sub(r"\$\((\w+)\)", lambda name: values[name[1]], variable["value"])
            else:
                source = variable["valueFrom"]["secretKeyRef"]
                value = self._cluster.secret(source["name"])[source["key"]].decode()
            values[variable["name"]] = value
        return values

    def _folder(self, volume: Json, group: int) -> Path:
        folder = new_folder()
        if claim := volume.get("persistentVolumeClaim"):
            os.chown(folder, 0, group)
            folder.chmod(0o2775)
            return self._claims.setdefault(claim["claimName"], folder)

        if source := volume.get("secret"):
            files = self._cluster.secret(source["secretName"])
        else:
            source = volume["configMap"]
            texts = self._cluster.get("configmap", source["name"])["data"]
            files = {key: text.encode() for key, text in texts.items()}
        for item in source.get("items", [{"key": key, "path": key} for key in files]):
            file = folder / item["path"]
            file.write_bytes(files[item["key"]])
            os.chown(file, 0, group)
            file.chmod(source["defaultMode"])
        return folder
