"""A cluster of real processes on loopback. Everything here blocks."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.support.engines import Postgres, Redis, free_port
from tests.support.needs import need, need_module
from tests.support.process import ROOT, SERVE, environment

PATIENCE_SECONDS = 90
USUAL_PORTS = {"port": 7420, "pyro_port": 7421, "langames_port": 7422, "http_port": 7480}


def free_ports():
    ports = set()
    while len(ports) < len(USUAL_PORTS):
        ports.add(free_port())
    return dict(zip(USUAL_PORTS, ports, strict=True))


class _Listening:
    """A process with the four ports. It is outside the terminal's process group, so that it is stopped in order."""

    def __init__(self, folder, ports):
        self.folder, self.ports, self.port, self.process = folder, ports, ports["port"], None
        folder.mkdir()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def is_healthy(self):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with suppress(OSError), direct.open(f"http://127.0.0.1:{self.ports['http_port']}/healthz", timeout=10):
            return True
        return False

    def wait_until_healthy(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.is_healthy():
            assert self.process.poll() is None and time.monotonic() < deadline, self.log
            time.sleep(0.05)

    def stop(self, how=signal.SIGTERM):
        if self.process:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(how)
            self.process.wait()

    def _launch(self, command, env=None):
        if self.process is None or self.process.poll() is not None:
            with (self.folder / "log").open("ab") as log:
                self.process = subprocess.Popen(command, env=env, stdout=log, stderr=log, start_new_session=True)


class Node(_Listening):
    def __init__(self, folder, settings):
        super().__init__(folder, free_ports())
        self._environment = environment(folder / "data", **self.ports, **settings)

    def start(self):
        self._launch(SERVE, self._environment)

    def admin(self, *arguments):
        command = [sys.executable, "-m", "wq", "admin", *arguments]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout


class Balancer(_Listening):
    """HAProxy with the shipped configuration, in which only addresses change."""

    def start(self, nodes):
        program = need(shutil.which("haproxy", path=f"{os.environ['PATH']}:/usr/sbin"), "haproxy")
        setting = {str(port): name for name, port in USUAL_PORTS.items()}
        text = (ROOT / "etc" / "haproxy.cfg").read_text()
        text = re.sub(r"bind :(\d+)", lambda found: f"bind 127.0.0.1:{self.ports[setting[found[1]]]}", text)
        text = re.sub(
            r"node(\d)\.example:(\d+)",
            lambda found: f"127.0.0.1:{nodes[int(found[1]) - 1].ports[setting[found[2]]]}",
            text,
        )
        (self.folder / "haproxy.cfg").write_text(text)
        self._launch([program, "-db", "-f", self.folder / "haproxy.cfg"])
        self.wait_until_healthy()


class Cluster(ExitStack):
    """Closing it stops all that it started, and removes the data."""

    def start(self, count=3, **settings):
        need_module("txredisapi")
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="wq-cluster-")))
        self.postgres, self.redis = self._engine(Postgres()), self._engine(Redis())
        self.settings = {"database_url": self.postgres.url("postgres"), "redis_url": self.redis.url, **settings}
        self.nodes = [self.node() for _ in range(count)]
        self.heal()

    def node(self, **settings):
        """One more, which is not started."""
        node = Node(self._new_folder("node"), self.settings | settings)
        self.callback(node.stop)
        return node

    def balancer(self, ports):
        balancer = Balancer(self._new_folder("haproxy"), ports)
        self.callback(balancer.stop)
        balancer.start(self.nodes)
        return balancer

    def heal(self):
        """Start whatever does not run, and wait for every node to have joined."""
        for part in (self.postgres, self.redis, *self.nodes):
            part.start()
        for node in self.nodes:
            node.process.send_signal(signal.SIGCONT)
            node.wait_until_healthy()

    def _new_folder(self, kind):
        return self.folder / f"{kind}{len(list(self.folder.glob(kind + '*'))) + 1}"

    def _engine(self, engine):
        engine.options["start_new_session"] = True
        self.callback(engine.remove)
        engine.start()
        return engine
