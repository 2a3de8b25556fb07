"""Blocking counterparts for the browser tests, since Playwright's calls block too."""

import json
import socket
from contextlib import suppress
from threading import Thread

PASSWORD = "secret"


class TcpPlayer:
    """Signs up and logs in over JSON lines."""

    def __init__(self, case, port, nick):
        self.events = []
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=20)
        self._lines = self._socket.makefile("rb")
        case.addCleanup(self.close)
        self._lines.readline()
        self.ok("register", nick=nick, password=PASSWORD)
        self.ok("login", nick=nick, password=PASSWORD)

    def ask(self, cmd, **arguments):
        self._socket.sendall(json.dumps({"cmd": cmd, **arguments}).encode() + b"\n")
        while (message := json.loads(self._lines.readline()))["type"] not in ("ok", "error"):
            self.events.append(message)
        return message

    def ok(self, cmd, **arguments):
        reply = self.ask(cmd, **arguments)
        assert reply["type"] == "ok", reply
        return reply

    def event(self, kind):
        """Takes the oldest event of this kind, waiting for one if need be."""
        while not (found := [event for event in self.events if event["type"] == kind]):
            self.events.append(json.loads(self._lines.readline()))
        self.events.remove(found[0])
        return found[0]

    def friends(self):
        return [friend["nick"] for friend in self.ok("friends")["friends"]]

    def close(self):
        self._lines.close()
        self._socket.close()


class Cable:
    """A TCP proxy to a loopback port that can be pulled out, or go dead without a word."""

    def __init__(self, case, target):
        self._target, self._ends, self._dead = target, [], set()
        self.is_plugged = True
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        case.addCleanup(self._close)
        Thread(target=self._accept, daemon=True).start()

    def pull(self):
        self.is_plugged = False
        while self._ends:
            _hang_up(self._ends.pop())

    def go_dead(self):
        """The open connections carry nothing more. New ones work."""
        self._dead.update(self._ends)

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if not self.is_plugged:
                    _hang_up(near)
                    continue
                far = socket.create_connection(("127.0.0.1", self._target))
                self._ends += near, far
                for ends in ((near, far), (far, near)):
                    Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                if source not in self._dead:
                    sink.sendall(data)
            if source not in self._dead:
                sink.shutdown(socket.SHUT_WR)

    def _close(self):
        _hang_up(self._listener)
        self.pull()


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()
