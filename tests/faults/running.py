"""A server process whose log is read as it comes, and clients that end with a `with` block."""

from contextlib import asynccontextmanager
from threading import Thread

from twisted.internet import reactor
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol
from twisted.internet.task import deferLater

from tests.protocols.test_websocket import Socket, handshake
from tests.support.live import JsonClient, Wire
from tests.support.process import SERVE, ServerProcess


class RunningServer(ServerProcess):
    """`output` keeps growing, since a log that nobody reads would fill its pipe and stall the server."""

    def __init__(self, case, data_dir, command=SERVE, **settings):
        self._reader = Thread(target=self._read_log)
        super().__init__(case, data_dir, command, **{"commands_per_second": 0, **settings})
        self._reader.start()
        self.printed("(is ready)")
        self.line_port = self.port
        self.http_port = int(self.printed(r"Browser: +http://\S+:(\d+)"))
        self.langames_port = int(self.printed(r"LANGAMES: +\S+ port (\d+)"))

    async def exit_status(self):
        while self.process.poll() is None:
            await deferLater(reactor, 0.01)
        self._reader.join()
        return self.process.returncode

    def kill(self):
        self.process.kill()
        self._reader.join()
        super().kill()

    def _read_log(self):
        for line in self.process.stdout:
            self.output += line


@asynccontextmanager
async def wire_to(port):
    wire = await connectProtocol(TCP4ClientEndpoint(reactor, "127.0.0.1", port), Wire())
    wire.transport.setTcpNoDelay(True)
    try:
        yield wire
    finally:
        await wire.close()


@asynccontextmanager
async def line_client(server):
    async with wire_to(server.line_port) as wire:
        await wire.until(b"\n")
        yield JsonClient(wire)


@asynccontextmanager
async def websocket_client(server):
    async with wire_to(server.http_port) as wire:
        wire.transport.write(handshake())
        await wire.until(b"\r\n\r\n")
        yield _QuietSocket(wire)


class _QuietSocket(Socket):
    """Passes over the server's pings."""

    async def frame(self):
        while (frame := await super().frame()).opcode.name == "PING":
            pass
        return frame
