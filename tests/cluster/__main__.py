"""`make cluster`: three nodes behind HAProxy on the usual ports, or on those of the `WQ_*PORT` variables."""

import os
import signal
import socket
from contextlib import suppress
from unittest import SkipTest

from tests.cluster.rig import USUAL_PORTS, Cluster
from wq.settings import variable_of

STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def interrupt(*_):
    """Once only, so that a second Ctrl-C cannot leave processes behind."""
    for number in STOPPING:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def run(cluster):
    ports = {name: int(os.environ.get(variable_of(name)) or usual) for name, usual in USUAL_PORTS.items()}
    for port in ports.values():  # Or another server's answer could pass for HAProxy's.
        socket.create_server(("127.0.0.1", port)).close()
    url = f"http://127.0.0.1:{ports['http_port']}/"
    cluster.start(public_url=url, trusted_proxies="127.0.0.1")
    cluster.balancer(ports)
    for node in cluster.nodes:
        print(f"{node.folder.name}:    port {node.port}, process {node.process.pid}, log {node.folder / 'log'}")
    print(f"Admin:    wq admin status --data-dir {cluster.nodes[0].folder / 'data'}")
    print(f"Browser:  {url}\nTerminal: wq play 127.0.0.1:{ports['port']}")
    print("The cluster is ready. Ctrl-C stops it and removes its data.", flush=True)
    signal.pause()


if __name__ == "__main__":
    for number in STOPPING:
        signal.signal(number, interrupt)
    try:
        with suppress(KeyboardInterrupt), Cluster() as cluster:
            run(cluster)
    except (SkipTest, AssertionError, OSError) as problem:
        raise SystemExit(f"make cluster: {problem}") from None
