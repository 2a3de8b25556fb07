"""What the operations tests share."""

import http.client
import io
import json
import ssl
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace

import trustme
from twisted.internet import reactor
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.threads import deferToThread
from twisted.logger import eventAsText, globalLogPublisher
from websockets.sync.client import connect

from tests.protocols.test_websocket import handshake, upgraded
from tests.support.live import ENGLISH, JsonClient, LiveCase, Wire, pause
from tests.support.process import environment
from tests.support.world import CHEAP_HASHER, temporary_folder
from wq import tap
from wq.cli import main
from wq.services.passwords import Passwords


async def eventually(condition):
    """The test's timeout ends a wait in vain."""
    while not condition():
        await pause(0.005)


def certificates(case, **options):
    """A certificate for this machine from an intermediate authority, and a `context` that trusts only the root."""
    folder, root = temporary_folder(case), trustme.CA()
    issued = root.create_child_ca().issue_cert("127.0.0.1", "localhost", **options)
    made = SimpleNamespace(**{name: str(folder / f"{name}.pem") for name in ("root", "cert", "key")})
    root.cert_pem.write_to_path(made.root)
    issued.private_key_pem.write_to_path(made.key)
    for each in issued.cert_chain_pems:
        each.write_to_path(made.cert, append=True)
    made.context = ssl.create_default_context(cafile=made.root)
    return made


def fetch(port, path, body=None, tls=None, **headers):
    """The status and the body, from a thread."""

    def in_thread():
        connection = (
            http.client.HTTPSConnection("127.0.0.1", port, context=tls, timeout=30)
            if tls
            else http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        )
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            answer = connection.getresponse()
            return answer.status, answer.read()
        finally:
            connection.close()

    return deferToThread(in_thread)


def over_wss(port, tls, requests, **options):
    """The replies that a stock client gets, as if on the server's own page."""

    def in_thread():
        address, replies = f"127.0.0.1:{port}", []
        with connect(f"wss://{address}/ws", ssl=tls, origin=f"https://{address}", proxy=None, **options) as socket:
            for request in requests:
                socket.send(json.dumps(request))
                replies.append(json.loads(socket.recv(30)))
        return replies

    return deferToThread(in_thread)


def admin_process(data, *arguments):
    command = [sys.executable, "-m", "wq", "admin", *map(str, arguments)]
    return subprocess.run(command, env=environment(data), capture_output=True, text=True, timeout=60)


def stored(folder):
    """Every byte under a folder."""
    return b"\n".join(path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file())


async def play_duel(winner, loser):
    await winner.ok("challenge", nick=loser.nick)
    await loser.ok("accept", nick=winner.nick)
    for player in (winner, loser):
        word = (await player.event("duel_started"))["word"]
        while word:
            word = (await player.ok("answer", text=ENGLISH[word] if player is winner else "no idea"))["word"]
    for player in (winner, loser):
        await player.event("duel_ended")


class OperationsCase(LiveCase):
    """A live server whose `log` is kept, and whose hashes are cheap."""

    def serve(self, **settings):
        self.patch(tap, "Passwords", lambda offload: Passwords(offload, CHEAP_HASHER))
        self.log = []
        globalLogPublisher.addObserver(self._note)
        self.addCleanup(globalLogPublisher.removeObserver, self._note)
        self.data = temporary_folder(self) / "data"
        return super().serve(data_dir=str(self.data), **settings)

    def _note(self, event):
        self.log.append(eventAsText(event, includeTimestamp=False, includeSystem=False))

    async def connect(self, port=None, source="127.0.0.1"):
        endpoint = TCP4ClientEndpoint(reactor, "127.0.0.1", port or self.port, bindAddress=(source, 0))
        wire = await connectProtocol(endpoint, Wire())
        self.addCleanup(wire.close)
        return wire

    async def json_from(self, source):
        wire = await self.connect(source=source)
        await wire.until(b"\n")
        return JsonClient(wire)

    async def websocket(self, **headers):
        wire = await self.connect(self.service.http.number)
        wire.transport.write(handshake(**headers))
        return await upgraded(wire)

    def admin(self, *arguments):
        """What `wq admin` prints. One at a time, since it takes over standard output."""

        def in_thread():
            with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()):
                try:
                    main(["admin", *map(str, arguments), "--data-dir", str(self.data)])
                except SystemExit as failure:
                    return str(failure)
            return output.getvalue()

        return deferToThread(in_thread)
