"""Real PostgreSQL, Redis and Caddy servers on loopback, from conda-forge."""

import asyncio
import atexit
import functools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import rattler
from filelock import FileLock

from benchmarks.notices import announce

# PostgreSQL refuses to run as root, and another user cannot enter root's home.
PREFIX = Path(tempfile.gettempdir()) / f"lacuna-test-servers-{os.getuid()}"
PACKAGES = ["caddy", "postgresql", "redis-server"]
USER = "nobody" if os.geteuid() == 0 else None


def program(name, version=None):
    """The newest build of a program, or a PostgreSQL program of the given major version."""
    prefix = Path(f"{PREFIX}-{version}") if version else PREFIX
    packages = [f"postgresql={version}"] if version else PACKAGES
    return installed(packages, prefix) / "bin" / name


def installed(packages, prefix):
    """Installs packages from conda-forge in a folder, unless they are there, and returns it."""

    async def install():
        records = await rattler.solve(
            ["conda-forge"],
            packages,
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, show_progress=False)

    with FileLock(f"{prefix}.lock"):
        if not (complete := prefix / "+".join(packages)).exists():
            announce(f"Fetching {', '.join(packages)} from conda-forge into {prefix}.")
            # In a thread, since Playwright may have an event loop running in this one.
            ThreadPoolExecutor(1).submit(asyncio.run, install()).result()
            complete.touch()
    return prefix


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self):
        self.port = free_port()
        self.folder = tempfile.mkdtemp(prefix="lacuna-server-")
        if USER:
            shutil.chown(self.folder, USER)
        self.options = {"user": USER, "cwd": self.folder, "stdout": subprocess.DEVNULL}
        atexit.register(shutil.rmtree, self.folder, ignore_errors=True)
        atexit.register(self.stop)

    def start(self):
        self.process = subprocess.Popen(self.command, **self.options, stderr=subprocess.DEVNULL)
        for _ in range(600):
            try:
                return self.connect().close()
            except (OSError, psycopg.OperationalError):
                time.sleep(0.05)
        raise TimeoutError(f"{self.command[0]} did not start")

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()


class Postgres(Server):
    def __init__(self, version=None):
        super().__init__()
        initdb, postgres = program("initdb", version), program("postgres", version)
        layout = ["-D.", "-Ulacuna", "-Atrust", "-EUTF8", "--no-locale", "-N"]
        subprocess.run([initdb, *layout], **self.options, check=True)
        self.command = [postgres, "-D.", "-F", "-h127.0.0.1", f"-p{self.port}", "-k", ""]
        # It would take a test's uncommitted rows for none, and mislead the planner.
        self.command += ["-c", "autovacuum=off"]
        self.url = f"postgres://lacuna@127.0.0.1:{self.port}"
        self.start()

    def connect(self):
        return psycopg.connect(f"{self.url}/postgres", autocommit=True)

    def new_database(self):
        name = f"lacuna_{uuid.uuid4().hex}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"


class Redis(Server):
    def __init__(self, *, encrypted=False):
        super().__init__()
        self.command = [program("redis-server"), "--bind", "127.0.0.1", "--save", ""]
        if encrypted:
            self.certificate = self.make_certificate()
            self.command += ["--port", "0", "--tls-port", str(self.port)]
            self.command += ["--tls-cert-file", "cert.pem", "--tls-key-file", "key.pem"]
            self.command += ["--tls-auth-clients", "no"]
        else:
            self.command += ["--port", str(self.port)]
        self.url = f"{'rediss' if encrypted else 'redis'}://127.0.0.1:{self.port}/0"
        self.start()

    def make_certificate(self):
        request = [program("openssl"), "req", "-x509", "-nodes", "-newkey", "rsa:2048"]
        request += ["-subj", "/CN=redis", "-addext", "subjectAltName=IP:127.0.0.1"]
        request += ["-keyout", "key.pem", "-out", "cert.pem"]
        subprocess.run(request, **self.options, stderr=subprocess.DEVNULL, check=True)
        return f"{self.folder}/cert.pem"

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port))


postgres = functools.cache(Postgres)
