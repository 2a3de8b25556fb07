"""The server as a process of its own, started as an operator would."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.live import FREE_PORTS

ROOT = Path(__file__).parents[2]
TWISTD = [str(Path(sys.executable).with_name("twistd")), "--pidfile="]
SERVE = [sys.executable, "-m", "wq", "serve"]


def environment(data_dir, **settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("WQ_")}
    chosen = {**FREE_PORTS, "data_dir": data_dir, "translator_url": "off", "drain_seconds": 0, **settings}
    return inherited | {f"WQ_{name.upper()}": str(value) for name, value in chosen.items()}


class ServerProcess:
    """Blocks until the server is ready or has given up. `output` is what it printed until then."""

    def __init__(self, case, data_dir, command=SERVE, **settings):
        self.process = subprocess.Popen(
            command, env=environment(data_dir, **settings), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        case.addCleanup(self.kill)
        self.output = ""
        for line in self.process.stdout:
            self.output += line
            if "is ready" in line:
                break

    @property
    def port(self):
        return int(self.printed(r"telnet \S+ (\d+)"))

    def printed(self, pattern):
        found = re.search(pattern, self.output)
        assert found, self.output
        return found[1]

    def stop(self):
        """Returns what it printed since it was ready."""
        self.process.terminate()
        return self.process.communicate(timeout=30)[0]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
