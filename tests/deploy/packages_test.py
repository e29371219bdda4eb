"""The packages and the image, in containers that hold neither the checkout nor the toolchain."""

import functools
import os
import shlex
import shutil
import signal
import unittest
from pathlib import Path

from containers import Container
from images import image
from support import (
    CHECKOUT,
    DEB,
    TARBALL,
    TINY,
    CommandFailed,
    Postgres,
    check_signing,
    documented,
    get,
    new_folder,
    program,
    run,
    unpack,
)

READY = "http://127.0.0.1:7451/readyz"
NOBODY = "65534:65534"
SYSTEMD_CAPABILITIES = (
    "CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD SETGID SETPCAP SETUID SYS_ADMIN SYS_CHROOT"
)
SYSTEMD_POWER_OFF = signal.SIGRTMIN + 14
TOKEN_WITH_A_WRONG_PIN = """
cd /etc/leafkeep
export SOFTHSM2_CONF=$PWD/softhsm2.conf
echo "directories.tokendir = /var/lib/leafkeep" >softhsm2.conf
runuser -u leafkeep -- softhsm2-util --init-token --free --label=t --so-pin=officer --pin=right
echo wrong >pin
chgrp leafkeep pin
chmod 640 pin
cat >>leafkeepd.env <<END
SOFTHSM2_CONF=$SOFTHSM2_CONF
LEAFKEEP_KEK="pkcs11:token=t;object=k?module-path=/usr/lib/softhsm/libsofthsm2.so&pin-source=$PWD/pin"
END
systemctl restart leafkeepd
"""
TWO_EMPTY_SERVERS = """
pg_createcluster --start 15 witness
useradd --create-home reader
for port in 5432 5433; do
  runuser -u postgres -- createuser --port=$port reader
  runuser -u postgres -- createdb --port=$port --owner=reader leafkeep
done
"""
GUIDES = (  # Each with its number of blocks.
    ("install.md", "A first signature", 2),
    ("plugins.md", "Sign with OpenSSL", 2),
    ("plugins.md", "Sign through PKCS#11", 1),
    ("api.md", "Sign with curl", 2),
)


def check_daemon(test: unittest.TestCase, daemon: Container, client: str, folder: str) -> None:
    """Starts a plaintext daemon, signs from inside its container, and stops it."""
    server = daemon.start(test)
    server.wait_for("the daemon", lambda: get(READY))
    leafkeep = functools.partial(daemon.exec, client, "--plaintext")
    leafkeep("key", "create", "firmware", "--algorithm", TINY)
    check_signing(test, leafkeep, folder)
    test.assertEqual(server.stop(), 0)


class TarballTest(unittest.TestCase):
    root: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.root = unpack(os.environ["SYSTEM_ROOT"])

    def dev_daemon(self) -> Container:
        serve = ["/moved here/bin/leafkeepd", "serve", "--dev", "--data-dir=/tmp/data"]
        daemon = Container(self.root, serve, NOBODY)
        daemon.bind(program("leafkeepd").parents[1], "/moved here")
        daemon.mount("tmpfs", "/tmp", "mode=1777")
        return daemon

    def test_signs_from_any_folder_with_the_systems_postgresql(self) -> None:
        daemon = self.dev_daemon()
        check_daemon(self, daemon, "/moved here/bin/leafkeep", "/tmp")

    def test_says_what_to_install_without_postgresql(self) -> None:
        daemon = self.dev_daemon()
        daemon.mount("tmpfs", "/usr/lib/postgresql")
        with self.assertRaisesRegex(CommandFailed, "apt install postgresql"):
            daemon.run()

    def test_no_file_names_the_toolchain_or_the_checkout(self) -> None:
        toolchain = Path(str(shutil.which("patchelf"))).parents[2]
        for file in unpack(TARBALL).rglob("*"):
            content = file.read_bytes() if file.is_file() else b""
            for folder in (toolchain, CHECKOUT):
                self.assertFalse(bytes(folder) + b"/" in content, f"{file} names {folder}")

    def test_the_systems_compiler_builds_the_verifiers_example(self) -> None:
        folder = unpack(TARBALL) / "leafkeep"
        page = (CHECKOUT / "docs/verifier.md").read_text()
        (folder / "verify.cc").write_text(page.split("```cpp")[1].split("```")[0])
        package = folder / "lib/pkgconfig/leafkeep-verifier.pc"
        flags = run("pkg-config", "--cflags", "--libs", package).split()
        compiler = ("env", "PATH=/usr/bin:/bin", "g++")  # The toolchain has a linker of its own.
        run(*compiler, "-std=c++20", folder / "verify.cc", *flags, "-o", folder / "verify")

        secret, public, signature = folder / "key", folder / "key.raw", folder / "signature"
        run("openssl", "genpkey", "-algorithm", "SLH-DSA-SHAKE-128f", "-out", secret)
        run("openssl", "pkey", "-in", secret, "-pubout", "-outform", "der", "-out", public)
        public.write_bytes(public.read_bytes()[-32:])
        run(
            "openssl",
            "pkeyutl",
            "-sign",
            "-rawin",
            "-inkey",
            secret,
            "-in",
            package,
            "-out",
            signature,
        )
        verdict = run(folder / "verify", "SLH-DSA-SHAKE-128f", public, package, signature)
        self.assertEqual(verdict, "valid\n")

    def test_the_provider_finds_its_helper_from_any_folder(self) -> None:
        modules = f"OPENSSL_MODULES={program('leafkeep').parents[1]}/lib"
        openssl = ("env", "-i", modules, "PATH=/nowhere", "/usr/bin/openssl")
        with self.assertRaisesRegex(CommandFailed, "say how to connect"):
            run(*openssl, "pkey", "-provider", "leafkeep", "-in", "leafkeep:firmware", "-pubout")

    def test_openssl_looks_only_in_folders_of_the_system(self) -> None:
        # The toolchain's openssl program, made to load the bundled libraries.
        folder = unpack(TARBALL) / "leafkeep"
        openssl = shutil.copy(str(shutil.which("openssl")), folder / "bin")
        run("patchelf", "--force-rpath", "--set-rpath", folder / "lib", openssl)
        self.assertEqual(run(openssl, "info", "-configdir"), "/etc/leafkeep/ssl\n")
        self.assertEqual(
            run(openssl, "info", "-modulesdir"), "/usr/lib/leafkeep/lib/ossl-modules\n"
        )


class DebTest(unittest.TestCase):
    def boot(self) -> Container:
        """A Debian system under systemd, with PostgreSQL running."""
        system = Container(unpack(os.environ["SYSTEM_ROOT"]), ["/lib/systemd/systemd"])
        system.writable = True
        system.env.append("container=runc")
        system.capabilities = SYSTEMD_CAPABILITIES.split()
        system.mount("tmpfs", "/run", "mode=755")
        system.mount("cgroup", "/sys/fs/cgroup", "rw")  # The container's own subtree.
        system.bind(DEB, "/leafkeep.deb")
        self.systemd = system.start(self, stop=SYSTEMD_POWER_OFF)
        self.systemd.wait_for("PostgreSQL", lambda: system.exec("pg_isready"))
        return system

    def set_up_by_the_manual(self, system: Container) -> None:
        """The settings get CRLF line ends."""
        system.exec("dpkg", "--install", "/leafkeep.deb")
        settings = system.root / "etc/leafkeep/leafkeepd.env"
        settings.write_text(settings.read_text(), newline="\r\n")

        steps = documented("install.md", "Run under systemd")
        system.exec("sh", "-ec", "trap 'journalctl --unit=leafkeepd' EXIT\n" + steps)
        self.systemd.wait_for("the daemon", lambda: get(READY))

    def test_a_user_follows_the_guides(self) -> None:
        system = self.boot()
        system.exec("dpkg", "--install", "/leafkeep.deb")
        system.exec("sh", "-ec", TWO_EMPTY_SERVERS)
        self.assertIn("leafkeep key create", system.exec("man", "leafkeep"))
        self.assertIn("--add-client", system.exec("man", "leafkeepd"))
        for place in ("bash-completion/completions/leafkeep", "zsh/vendor-completions/_leafkeepd"):
            self.assertIn("complete", (system.root / "usr/share" / place).read_text())

        blocks = [documented(page, heading, i) for page, heading, n in GUIDES for i in range(n)]
        self.assertEqual(len(blocks[0].splitlines()), 5)
        script = [
            "trap 'cat leafkeepd.log >&2; kill $!' EXIT",
            "cd && head -c 100000 /dev/urandom >firmware.bin",
            "DATABASE=postgresql://%2Frun%2Fpostgresql:5432/leafkeep",
            "WITNESS=postgresql://%2Frun%2Fpostgresql:5433/leafkeep",
            *blocks,
            "leafkeep verify --key firmware firmware.bin",
            "for key in firmware devices; do leafkeep audit export --key $key | wc -l; done",
        ]
        shell = ("runuser", "--user=reader", "--", "bash", "-eo", "pipefail", "-c")
        self.assertEqual(system.exec(*shell, "\n".join(script)).split()[-2:], ["3", "3"])

    def test_restarts_do_not_try_a_refused_pin_again(self) -> None:
        system = self.boot()
        self.set_up_by_the_manual(system)
        system.exec("sh", "-ec", TOKEN_WITH_A_WRONG_PIN)

        def tries() -> int:
            psql = ("runuser", "--user=leafkeep", "--", "psql", "--tuples-only")
            return int(system.exec(*psql, "--command=SELECT count(*) FROM refused_pin"))

        def refused_starts() -> int:
            return system.exec("journalctl", "--unit=leafkeepd").count("refused the PIN")

        self.systemd.wait_for("three starts", lambda: refused_starts() >= 3)
        self.assertEqual(tries(), 1)
        system.exec("touch", "/etc/leafkeep/pin")
        self.systemd.wait_for("another try", lambda: tries() == 2)

    def test_only_a_restart_of_both_stores_needs_a_person(self) -> None:
        system = self.boot()
        self.set_up_by_the_manual(system)
        leafkeep = functools.partial(system.exec, "leafkeep", "--config=/etc/leafkeep/admin.env")
        leafkeep("key", "create", "firmware", "--algorithm", TINY)

        def restart_postgresql(meanwhile: str) -> None:
            """The daemon is stopped, so no sweep comes in between."""
            stop, start = "systemctl stop leafkeepd", "systemctl start leafkeepd"
            restart = "systemctl restart postgresql@15-main"
            system.exec("sh", "-ec", f"{stop}; {restart}; {meanwhile}; {start}")
            self.systemd.wait_for("the daemon", lambda: get(READY))

        restart_postgresql("true")
        check_signing(self, leafkeep, "/tmp")
        prune = ("leafkeepd", "prune", "--keep-days=1", "--yes")
        settings = "--config=/etc/leafkeep/leafkeepd.env"
        system.exec("runuser", "--user=leafkeep", "--", *prune, settings)

        # As in a reboot.
        restart_postgresql(
            "rm -r /run/leafkeep; systemd-tmpfiles --create leafkeepd.conf\n"
            "test $(stat --format=%U:%a /run/leafkeep) = leafkeep:700"
        )
        with self.assertRaisesRegex(CommandFailed, "KEY_UNCONFIRMED"):
            check_signing(self, leafkeep, "/tmp")
        leafkeep("key", "confirm", "--all", "--yes")
        check_signing(self, leafkeep, "/tmp")

    def test_signs_under_systemd_and_keeps_its_state_through_upgrade_and_purge(self) -> None:
        system = self.boot()
        self.set_up_by_the_manual(system)
        self.assertIn("ca-certificates", system.exec("dpkg-deb", "-f", "/leafkeep.deb", "Depends"))
        protos = system.exec("ls", "/usr/share/leafkeep/proto/leafkeep/v1").split()
        self.assertCountEqual(protos, os.listdir(CHECKOUT / "proto/leafkeep/v1"))

        self.assertTrue((system.root / "usr/lib/pkgconfig/leafkeep-verifier.pc").exists())

        system.exec("chown", "nobody", "/etc/leafkeep/admin.key")
        as_nobody = ("runuser", "--user=nobody", "--", "leafkeep")
        leafkeep = functools.partial(system.exec, *as_nobody, "--config=/etc/leafkeep/admin.env")
        leafkeep("key", "create", "firmware", "--algorithm", TINY)
        check_signing(self, leafkeep, "/tmp")

        main_pid = ("systemctl", "show", "--value", "--property=MainPID", "leafkeepd")
        first = system.exec(*main_pid).strip()
        status = system.exec("cat", f"/proc/{first}/status")
        for confined in (r"Uid:\t[1-9]", r"CapBnd:\t0+\n", r"Seccomp:\t2"):
            self.assertRegex(status, confined)
        files = system.exec(
            "systemctl", "show", "--value", "--property=LimitNOFILESoft", "leafkeepd"
        )
        self.assertEqual(int(files), 65536)

        system.exec("dpkg", "--install", "/leafkeep.deb")
        self.assertNotEqual(system.exec(*main_pid).strip(), first)
        self.systemd.wait_for("the new daemon", lambda: get(READY))
        check_signing(self, leafkeep, "/tmp")

        system.exec("dpkg", "--purge", "leafkeep")
        self.assertRaises(OSError, get, READY)
        self.assertTrue((system.root / "etc/leafkeep/kek").exists())
        self.assertTrue(list(system.root.glob("var/lib/leafkeep/witness/*.mark")))


class ImageTest(unittest.TestCase):
    def test_signs_with_a_read_only_root_and_no_privileges(self) -> None:
        self.assertEqual(image().config["User"], "65532:65532")
        database = Postgres(self, "127.0.0.1").uri
        data = new_folder()
        os.chown(data, 65532, 65532)

        def leafkeepd(*args: str) -> Container:
            stores = [f"--database={database}", "--witness=/data/witness", "--kek=/data/kek"]
            container = image().container([*args, *stores])
            container.bind(data, "/data", writable=True)
            return container

        leafkeepd("init").run()
        daemon = leafkeepd("serve", "--plaintext")
        check_daemon(self, daemon, "leafkeep", "/data")

    def test_signs_after_one_run_with_its_own_postgresql(self) -> None:
        start, *calls = map(shlex.split, documented("install.md", "Image", block=1).splitlines())
        daemon = image().container(start[start.index("serve") :])
        daemon.mount("tmpfs", "/tmp", "mode=1777")
        server = daemon.start(self)
        server.wait_for("the daemon", lambda: get(READY))
        outputs = [daemon.exec(*call[call.index("leafkeep") :]) for call in calls]
        self.assertIn("valid", outputs[-1].lower())
        self.assertEqual(server.stop(), 0)

    def test_adds_only_the_two_programs_and_postgresql(self) -> None:
        programs = {file.name for file in image().root.glob("**/bin/*")}
        self.assertEqual(programs, {"leafkeep", "leafkeepd", "postgres"})

    def test_trusts_the_public_cas(self) -> None:
        # The toolchain's openssl program, made to load the image's libraries.
        openssl = Path(shutil.copy(str(shutil.which("openssl")), new_folder()))
        run("patchelf", "--force-rpath", "--set-rpath", "/opt/leafkeep/lib", openssl)
        verify = ["/tmp/openssl", "verify", "-no-CAstore", "/tmp/root.crt"]
        container = Container(image().root, verify, env=list(image().config["Env"]))
        container.mount("tmpfs", "/tmp")
        container.bind(openssl, "/tmp/openssl")
        container.bind(Path("/usr/share/ca-certificates/mozilla/ISRG_Root_X1.crt"), "/tmp/root.crt")
        self.assertEqual(container.run(), "/tmp/root.crt: OK\n")
