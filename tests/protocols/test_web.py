import gzip
import json
import socket
from email.parser import BytesHeaderParser
from pathlib import Path
from types import SimpleNamespace

from twisted.internet import reactor
from twisted.logger import globalLogPublisher

import wq
from tests.support.live import ClientCase, pause
from tests.support.world import World
from wq.protocols.transport import BatchingPort
from wq.protocols.web.channel import IDLE_SECONDS, LARGEST_BODY, MOST_REQUESTS
from wq.protocols.web.site import Site

FILES = Path(wq.__file__).with_name("web")
SMALL_BUFFER = 8 * 1024


def request(path="/", method="GET", version="HTTP/1.1", **headers):
    """A header that is None is left out."""
    headers = {"host": "quiz.example:7480"} | headers
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in headers.items() if value is not None]
    return "\r\n".join([f"{method} {path} {version}", *lines, "\r\n"]).encode("latin-1")


async def settle():
    """On loopback, what has been written arrives within a few turns of the reactor, however busy the machine."""
    for _ in range(10):
        await pause(0)


async def take(wire, size):
    while len(wire.buffer) < size:
        assert not wire.closed.called, f"closed while waiting for {size} bytes"
        await pause(0.001)
    taken, wire.buffer = wire.buffer[:size], wire.buffer[size:]
    return taken


async def response(wire, has_body=True):
    status_line, _, rest = (await wire.until(b"\r\n\r\n")).partition(b"\r\n")
    headers = BytesHeaderParser().parsebytes(rest)
    body = await take(wire, int(headers.get("content-length", 0)) if has_body else 0)
    return SimpleNamespace(status=int(status_line.split()[1]), headers=headers, body=body)


class _CountingPort(BatchingPort):
    """Its small buffers soon fill when a client does not read."""

    def __init__(self, site):
        super().__init__(reactor, "127.0.0.1", 0, site)
        self.accepted = []

    def transport(self, connection, *args):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SMALL_BUFFER)
        self.accepted.append(BatchingPort.transport(connection, *args))
        return self.accepted[-1]


class WebCase(ClientCase):
    """The HTTP port on a real socket and a `World`'s fake clock. No test may make it log, or leave a timer."""

    settings = ()

    def setUp(self):
        self.world = World(self, **dict(self.settings))
        self.listener = _CountingPort(Site(self.world.server))
        self.listener.startListening()
        self.port = self.listener.getHost().port
        self.logged = []
        globalLogPublisher.addObserver(self.logged.append)
        self.addCleanup(self._nothing_is_left)

    async def _nothing_is_left(self):
        await self.all_closed()
        globalLogPublisher.removeObserver(self.logged.append)
        await self.listener.stopListening()
        self.assertEqual([event for event in self.logged if "twisted.web" in event.get("log_namespace", "")], [])
        self.assertEqual(self.world.clock.getDelayedCalls(), [])

    def open_connections(self):
        return sum(bool(connection.connected) for connection in self.listener.accepted)

    async def all_closed(self):
        while self.open_connections():
            await pause(0.001)

    async def wait(self, seconds):
        """On the fake clock, with time each second for the sockets to act."""
        for _ in range(seconds):
            await settle()
            self.world.clock.advance(1)
        await settle()

    def deafen(self, wire):
        wire.transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, SMALL_BUFFER)
        wire.transport.pauseProducing()

    async def sent(self, data):
        wire = await self.connect()
        wire.transport.write(data)
        return wire

    async def get(self, *args, **headers):
        return await response(await self.sent(request(*args, **headers)))


class Files(WebCase):
    async def test_every_file_of_the_client_is_served_as_it_is_with_its_type(self):
        types = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
        for file in filter(Path.is_file, FILES.rglob("*")):
            page = await self.get("/" + file.relative_to(FILES).as_posix().removesuffix("index.html"))
            self.assertEqual((page.status, page.body), (200, file.read_bytes()), file)
            self.assertEqual(page.headers.get_content_type(), types.get(file.suffix, "application/json"))

    async def test_a_query_changes_nothing(self):
        self.assertEqual((await self.get("/?friend=anna&x=%ff")).body, (await self.get("/")).body)

    async def test_the_catalogues_have_the_same_keys_and_other_texts(self):
        english, italian = [json.loads((await self.get(f"/catalogue/{each}.json")).body) for each in ("en", "it")]
        self.assertEqual(english.keys(), italian.keys())
        self.assertNotEqual(english, italian)

    async def test_the_choices_of_arguments_are_served(self):
        page = await self.get("/choices.json")
        self.assertEqual(page.headers["content-type"], "application/json")
        self.assertIn("battle", json.loads(page.body)["typing.mode"])

    async def test_only_those_who_accept_gzip_get_it(self):
        plain = await self.get()
        for accepted in ("gzip", "br, GZIP, deflate", "gzip;q=0.5"):
            page = await self.get(accept_encoding=accepted)
            self.assertEqual((page.headers["content-encoding"], page.headers["vary"]), ("gzip", "accept-encoding"))
            self.assertEqual(gzip.decompress(page.body), plain.body)
        for accepted in ("br", "identity", "gzip;q=0", "gzip; q=0.0, br"):
            page = await self.get(accept_encoding=accepted)
            self.assertEqual((page.headers["content-encoding"], page.body), (None, plain.body))

    async def test_an_unchanged_file_is_not_sent_again(self):
        first = await self.get()
        tag = first.headers["etag"]
        self.assertEqual(first.headers["cache-control"], "no-cache")
        for known in (tag, f'{tag}, "other"', tag.removeprefix("W/")):
            page = await self.get(if_none_match=known)
            self.assertEqual((page.status, page.headers["etag"], page.headers["content-length"]), (304, tag, None))
        self.assertEqual((await self.get("/choices.json", if_none_match=tag)).status, 200)

    async def test_head_gives_the_length_and_no_body(self):
        wire = await self.sent(request(method="HEAD") + request("/healthz"))
        head = await response(wire, has_body=False)
        self.assertEqual((head.status, int(head.headers["content-length"])), (200, len((await self.get()).body)))
        self.assertEqual((await response(wire)).body, b"ok\n")

    async def test_nothing_outside_the_client_is_reached(self):
        for path in ("/../tap.py", "/%2e%2e/tap.py", "/..%2ftap.py", "/..\\tap.py", f"/{wq.__file__}", "/catalogue/"):
            page = await self.get(path)
            self.assertEqual((page.status, page.body), (404, b"There is no such page.\n"), path)

    async def test_other_methods_are_refused_in_plain_text(self):
        for method, path in [("POST", "/"), ("DELETE", "/healthz"), ("BREW", "/ws"), ("PUT", "/<b>\xa9")]:
            page = await self.get(path, method)
            self.assertEqual((page.status, page.headers["allow"]), (405, "GET, HEAD"))
            self.assertEqual(page.headers.get_content_type(), "text/plain")

    async def test_pages_and_errors_carry_the_strict_policy(self):
        for method, path in [("GET", "/"), ("GET", "/nowhere"), ("GET", "/ws"), ("POST", "/")]:
            headers = (await self.get(path, method)).headers
            policy = dict(rule.split(" ", 1) for rule in headers["content-security-policy"].split("; "))
            self.assertEqual((policy["default-src"], policy["frame-ancestors"]), ("'none'", "'none'"))
            self.assertEqual(set(policy.values()), {"'none'", "'self'", "'script'"})
            self.assertEqual(headers["x-content-type-options"], "nosniff")
            self.assertEqual(headers["referrer-policy"], "no-referrer")
            self.assertEqual(headers["server"], "word-quizzle")


class Limits(WebCase):
    async def statuses(self, data):
        """Of all that is said until the server closes the connection."""
        wire = await self.sent(data)
        await wire.closed
        return [int(each[:3]) for each in wire.buffer.split(b"HTTP/1.1 ")[1:]]

    async def test_a_small_body_is_skipped(self):
        whole = request(content_length=LARGEST_BODY) + b"x" * LARGEST_BODY
        chunked = request(transfer_encoding="chunked") + b"3\r\nabc\r\n0\r\n\r\n"
        self.assertEqual(await self.statuses(whole + chunked + request(connection="close")), [200, 200, 200])

    async def test_a_large_body_gets_one_refusal(self):
        size = LARGEST_BODY + 1
        chunks = b"400\r\n%b\r\n" % (b"x" * 0x400) * 5 + b"0\r\n\r\n"
        for data in (
            request(content_length=size) + b"x" * size + request(),
            request(content_length=10**12, expect="100-continue"),
            request(content_length="9" * 5000),
            request(transfer_encoding="chunked") + chunks + request(),
        ):
            self.assertEqual(await self.statuses(data), [413], data[:80])

    async def test_malformed_http_gets_one_refusal(self):
        for data in (
            b'{"cmd": "ping"}\r\n',
            b"\x16\x03\x01\x02\x00\r\n",
            request(version="HTTP/9"),
            b"GET / HTTP/1.1\r\nno colon\r\nhost: x\r\n\r\n",
            request(content_length=-1),
            request(content_length=3, transfer_encoding="chunked"),
            request(transfer_encoding="chunked") + b"zz\r\n",
            request(**{f"h{number}": "x" for number in range(600)}),
        ):
            self.assertEqual(await self.statuses(data), [400], data[:80])

    async def test_an_endless_line_ends_the_connection(self):
        self.assertEqual(await self.statuses(b"GET /" + b"x" * 20_000), [])

    async def test_a_connection_serves_only_so_many_requests(self):
        self.assertEqual(await self.statuses(request("/healthz") * (MOST_REQUESTS + 5)), [200] * MOST_REQUESTS)

    async def test_the_idle_time_starts_again_with_each_response(self):
        silent, used = await self.connect(), await self.connect()
        await self.wait(IDLE_SECONDS - 1)
        used.transport.write(request())
        await response(used)
        self.assertEqual(self.open_connections(), 2)
        await self.wait(1)
        await silent.closed
        await self.wait(IDLE_SECONDS - 2)
        self.assertEqual(self.open_connections(), 1)
        await self.wait(1)
        await used.closed

    async def test_a_byte_now_and_then_keeps_no_connection(self):
        wire = await self.connect()
        for byte in request()[:IDLE_SECONDS]:
            wire.transport.write(bytes([byte]))
            await self.wait(1)
        await wire.closed
        self.assertEqual(wire.buffer, b"")

    async def test_a_client_that_reads_nothing_is_dropped(self):
        for last in (request(), request(connection="close")):
            wire = await self.connect()
            self.deafen(wire)
            wire.transport.write(request("/catalogue/en.json") * 50 + last)
            await self.wait(1)
            self.assertEqual(self.open_connections(), 1)
            await self.wait(2 * IDLE_SECONDS)
            self.assertEqual(self.open_connections(), 0)
