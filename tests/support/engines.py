"""Real PostgreSQL and Redis servers on free loopback ports. Everything here blocks."""

import atexit
import functools
import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support.needs import need, need_module, need_program

PASSWORD = "engine-secret"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class _Engine:
    """`stop` and `start` keep the port, and may be repeated."""

    stop_signal = signal.SIGKILL

    def __init__(self):
        self.port, self.process = free_port(), None
        self.folder = Path(tempfile.mkdtemp(prefix="wq-engine-"))
        self.options = {"cwd": self.folder, "stderr": subprocess.STDOUT}

    def start(self):
        if self.process:
            return
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(self.command(), stdout=output, **self.options)
        deadline = time.monotonic() + 60
        while not self.is_ready():
            assert self.process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.02)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(_Engine):
    """Use `postgres()` for the one that all tests share. No test cuts the power, so by default it skips fsync."""

    stop_signal = signal.SIGINT  # A fast shutdown, which ends every session.

    def __init__(self, fsync=False):
        self._psycopg, self._programs = need_module("psycopg"), _postgres_programs()
        self._fsync, self._numbers = fsync, itertools.count(1)
        super().__init__()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "postgres")
            self.options |= {"user": "postgres", "group": "postgres", "extra_groups": []}
        (self.folder / "password").write_text(PASSWORD)
        (self.folder / "password").chmod(0o644)
        setup = "--pgdata=data --username=wq --pwfile=password --auth=password --encoding=UTF8 --no-locale --no-sync"
        subprocess.run([self._programs / "initdb", *setup.split()], stdout=subprocess.PIPE, check=True, **self.options)

    def command(self):
        settings = f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c fsync={self._fsync}"
        return [self._programs / "postgres", *settings.split()]

    def is_ready(self):
        try:
            self.execute("SELECT 1")
        except self._psycopg.OperationalError:
            return False
        return True

    def url(self, database):
        return f"postgresql://wq:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        with self._psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def database(self, case):
        """The URL of an empty database. When the test ends it is dropped, and the server runs again."""
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        case.addCleanup(self.execute, f"DROP DATABASE {name} WITH (FORCE)")
        case.addCleanup(self.start)
        return self.url(name)


class Redis(_Engine):
    """Use `redis(case)`. It saves nothing, so a restart forgets every key."""

    def __init__(self):
        self._program = need_program("redis-server", "valkey-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [self._program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def is_ready(self):
        try:
            with socket.create_connection(("127.0.0.1", self.port)) as connection:
                connection.sendall(b"PING\r\n")
                return connection.recv(64).startswith(b"+PONG")
        except OSError:
            return False


@functools.cache
def postgres():
    """The running server of this test run."""
    server = Postgres()
    atexit.register(server.remove)
    server.start()
    return server


def redis(case):
    """A running server for this test alone."""
    server = Redis()
    case.addCleanup(server.remove)
    server.start()
    return server


def _postgres_programs():
    """Debian keeps them off PATH."""
    found = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
    return Path(need(found, "PostgreSQL's server (Debian's postgresql)")).parent
