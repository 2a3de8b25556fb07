import json

from twisted.internet.threads import deferToThread
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Protocol, Side
from websockets.sync.client import connect

from tests.protocols.test_web import WebCase, request, response, settle
from tests.support.live import ENGLISH, JsonClient, LiveCase, pause
from wq.protocols.web.channel import IDLE_SECONDS
from wq.protocols.web.frames import LARGEST_MESSAGE
from wq.protocols.web.pinger import ROUND_SECONDS

# The example of RFC 6455.
KEY, ACCEPT = "dGhlIHNhbXBsZSBub25jZQ==", "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="
UPGRADE = {"connection": "Upgrade", "upgrade": "websocket", "sec_websocket_key": KEY, "sec_websocket_version": 13}


def handshake(**changes):
    return request("/ws", **UPGRADE | changes)


def frame(data=b"", opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def command(cmd, **arguments):
    return frame(json.dumps({"cmd": cmd, **arguments}).encode())


def padded_ping(size):
    return b'{"cmd":"ping"}'.ljust(size)


GOODBYE = frame(CloseCode.GOING_AWAY.to_bytes(2), Opcode.CLOSE)


class Socket(JsonClient):
    """Writes raw bytes, and has `websockets` check all that the server sends. It answers no ping by itself."""

    def __init__(self, wire):
        super().__init__(wire)
        self.write = wire.transport.write
        self._parser, self._frames, self._stream = Protocol(Side.CLIENT), [], b""

    def send(self, cmd, **arguments):
        self.write(command(cmd, **arguments))

    def unread(self):
        data, self.wire.buffer = self.wire.buffer, b""
        self._stream += data
        self._parser.receive_data(data)
        assert self._parser.parser_exc is None, self._parser.parser_exc
        self._frames += self._parser.events_received()
        return self._frames

    async def frame(self):
        while not self.unread():
            assert not self.wire.closed.called, "closed while waiting for a frame"
            await pause(0.001)
        return self._frames.pop(0)

    async def read(self):
        message = await self.frame()
        assert message.opcode is Opcode.TEXT, message
        return json.loads(message.data)

    async def close_code(self):
        """The close frame must be the next thing that the server sends, and the last."""
        await self.wire.closed
        [last] = self.unread()
        assert last.opcode is Opcode.CLOSE and self._stream.endswith(last.serialize(mask=False)), last
        return int.from_bytes(last.data[:2])


async def upgraded(wire):
    answer = await response(wire)
    assert (answer.status, answer.headers["sec-websocket-accept"]) == (101, ACCEPT), answer
    return Socket(wire)


class SocketCase(WebCase):
    async def json(self, port=None):
        return await upgraded(await self.sent(handshake()))


class Handshake(SocketCase):
    async def status(self, **changes):
        return (await response(await self.sent(handshake(**changes)))).status

    async def test_programs_and_the_server_s_own_pages_may_connect(self):
        for origin in (None, "http://quiz.example:7480", "https://QUIZ.example:7480"):
            self.assertEqual(await self.status(origin=origin), 101, origin)
        self.assertEqual(await self.status(origin="https://quiz.example", host="quiz.example"), 101)
        self.assertEqual(await self.status(origin="http://[::1]:7480", host="[::1]:7480"), 101)

    async def test_other_pages_may_not(self):
        for origin in (
            *("null", "", "http://other.example:7480", "http://quiz.example", "http://quiz.example:74800"),
            *("http://quiz.example:7480@other.example", "http://other.example/quiz.example:7480", "http://[", "\xe8"),
        ):
            self.assertEqual(await self.status(origin=origin), 403, origin)
        self.assertEqual(await self.status(origin="null", host=None), 403)

    async def test_what_is_no_handshake_is_told_how_to_make_one(self):
        wrong = [{"sec_websocket_key": "\xe8"}, {"sec_websocket_version": 8}, {"connection": "\x01"}]
        for changes in [*({name: None} for name in UPGRADE), *wrong, {"method": "HEAD"}, {"version": "HTTP/1.0"}]:
            answer = await response(await self.sent(handshake(**changes)), has_body=False)
            self.assertEqual((answer.status, answer.headers["sec-websocket-version"]), (426, "13"), changes)

    async def test_a_browser_s_offers_are_declined(self):
        offers = handshake(connection="keep-alive, Upgrade", sec_websocket_extensions="permessage-deflate")
        answer = await response(await self.sent(offers))
        self.assertEqual((answer.status, answer.headers["sec-websocket-extensions"]), (101, None))

    async def test_a_connection_that_served_a_page_can_be_upgraded_and_is_no_longer_timed_as_http(self):
        wire = await self.sent(request())
        await response(wire)
        wire.transport.write(handshake())
        socket = await upgraded(wire)
        for _ in range(3):
            await socket.ok("ping")
            await self.wait(IDLE_SECONDS // 2)
        await socket.ok("ping")

    async def test_nothing_is_lost_when_pages_handshake_and_requests_come_at_once(self):
        first, second = command("ping", id=1), command("ping", id=2)
        wire = await self.sent(request("/catalogue/en.json") * 50 + handshake() + first + second[:9])
        for _ in range(50):
            await response(wire)
        socket = await upgraded(wire)
        socket.write(second[9:])
        self.assertEqual([(await socket.reply())["id"] for _ in range(2)], [1, 2])


class Messages(SocketCase):
    async def test_pipelined_requests_and_a_close_keep_their_order_across_slow_commands(self):
        socket = await self.json()
        self.world.hashing.shut()
        socket.send("register", nick="anna", password="secret", id=0)
        await settle()
        socket.send("login", nick="anna", password="secret", id=1)
        await settle()
        socket.write(b"".join(command("score", id=number) for number in range(2, 1000)) + GOODBYE)
        await settle()
        self.assertEqual(socket.unread(), [])
        self.world.hashing.open()
        replies = [await socket.reply() for _ in range(1000)]
        self.assertEqual([(each["type"], each["id"]) for each in replies], [("ok", number) for number in range(1000)])
        self.assertEqual(await socket.close_code(), CloseCode.GOING_AWAY)

    async def test_a_close_waits_for_the_reply_to_a_slow_command(self):
        socket = await self.json()
        self.world.disk.shut()
        socket.write(command("register", nick="anna", password="secret") + GOODBYE)
        await settle()
        self.world.disk.open()
        self.assertEqual((await socket.reply())["type"], "ok")
        self.assertEqual(await socket.close_code(), CloseCode.GOING_AWAY)

    async def test_fragments_are_joined_around_a_ping_and_within_a_character(self):
        socket = await self.json()
        pieces = [frame(b'{"cmd":"ping","id":"\xc3', fin=False), frame(b"hi", Opcode.PING)]
        for piece in [*pieces, frame(b"", Opcode.CONT, fin=False), frame(b'\xa8"}', Opcode.CONT)]:
            socket.write(piece)
            await settle()
        self.assertEqual(await socket.frame(), Frame(Opcode.PONG, b"hi"))
        self.assertEqual(await socket.reply(), {"type": "ok", "id": "è"})

    async def test_the_end_of_a_frame_is_never_taken_for_a_frame_of_its_own(self):
        socket, inner = await self.json(), command("ping")
        socket.write(bytes([0x82, 0x80 + len(inner), 0, 0, 0, 0]))
        await settle()
        socket.write(inner)
        self.assertEqual((await socket.reply())["code"], "bad_request")

    async def test_a_binary_message_is_refused_in_its_turn_and_an_empty_one_is_skipped(self):
        socket = await self.json()
        socket.write(command("ping") + frame(b'{"cmd":"ping"}', Opcode.BINARY) + frame() + command("ping", id=3))
        first, second, third = [await socket.reply() for _ in range(3)]
        self.assertEqual((first["type"], second["code"], third["id"]), ("ok", "bad_request", 3))
        self.assertIn("text frames", second["message"])

    async def test_a_message_of_the_largest_size_is_taken(self):
        socket = await self.json()
        socket.write(frame(padded_ping(LARGEST_MESSAGE)))
        self.assertEqual(await socket.reply(), {"type": "ok"})

    async def closed_with(self, code, *breaches):
        """Each comes once in a read of its own, and once between two requests."""
        for breach in breaches:
            alone, between = await self.json(), await self.json()
            alone.write(breach)
            between.write(command("ping") + breach + command("ping"))
            self.assertEqual(await between.reply(), {"type": "ok"})
            self.assertEqual((await alone.close_code(), await between.close_code()), (code, code), breach[:20])

    async def test_a_larger_one_closes_the_socket_with_a_code_that_arrives(self):
        await self.closed_with(
            CloseCode.MESSAGE_TOO_BIG,
            frame(padded_ping(LARGEST_MESSAGE + 1)),
            frame(padded_ping(200_000)),
            frame(padded_ping(LARGEST_MESSAGE), fin=False) + frame(b" ", Opcode.CONT),
            b"\x81\xff" + (2**62).to_bytes(8),
        )

    async def test_text_that_is_not_utf_8_closes_the_socket(self):
        await self.closed_with(CloseCode.INVALID_DATA, frame(b'{"cmd":"ping","x":"\xe8"}'), frame(b"\xed\xa0\x80"))

    async def test_a_malformed_frame_closes_the_socket(self):
        await self.closed_with(
            CloseCode.PROTOCOL_ERROR,
            Frame(Opcode.TEXT, b'{"cmd":"ping"}').serialize(mask=False),
            b"\xc1" + command("ping")[1:],
            b"\x83" + command("ping")[1:],
            b"\x89" + frame(b"x" * 126)[1:],
            frame(b"{}", Opcode.CONT),
            frame(b"{", fin=False) + command("ping"),
        )


class Closing(SocketCase):
    async def test_quit_is_answered_and_nothing_follows_the_close_frame(self):
        socket = await self.player("anna")
        socket.write(command("quit") + command("ping"))
        self.assertEqual(await socket.reply(), {"type": "ok"})
        self.assertEqual(await socket.close_code(), CloseCode.NORMAL_CLOSURE)

    async def test_a_replaced_socket_is_told_why(self):
        old, new = await self.player("anna"), await self.json()
        await new.ok("resume", token=old.token)
        self.assertEqual((await old.read())["code"], "replaced")
        self.assertEqual(await old.close_code(), CloseCode.NORMAL_CLOSURE)

    async def test_a_player_is_offline_at_the_close_frame_and_a_peer_that_stays_is_dropped(self):
        socket, bob = await self.player("anna"), self.world.player("bob")
        bob.ok("add_friend", nick="anna")
        self.deafen(socket.wire)
        socket.write(GOODBYE)
        await self.wait(1)
        self.assertEqual([friend["online"] for friend in bob.ok("friends")["friends"]], [False])
        for _ in range(3):
            socket.send("ping")
            await self.wait(ROUND_SECONDS)
        self.assertEqual(self.open_connections(), 0)

    async def test_a_connection_lost_during_a_slow_command_leaves_nobody_logged_in(self):
        socket = await self.json()
        self.world.hashing.shut()
        socket.write(command("register", nick="anna", password="x") + command("login", nick="anna", password="x"))
        await settle()
        await socket.wire.close()
        self.world.hashing.open()
        await self.all_closed()
        self.world.json().log_in("anna", "x")

    async def test_a_silent_peer_is_pinged_and_dropped_and_one_that_answers_stays(self):
        dead, alive = await self.player("anna"), await self.json()
        for second in range(3 * ROUND_SECONDS):
            if second == 2 * ROUND_SECONDS:
                self.assertEqual((dead.unread(), self.open_connections()), ([Frame(Opcode.PING, b"")], 2))
            await self.wait(1)
            if alive.unread():
                alive.write(frame((await alive.frame()).data, Opcode.PONG))
        await dead.wire.closed
        await alive.log_in("anna")

    async def test_a_peer_that_does_not_read_is_dropped_and_others_are_served(self):
        deaf, other = await self.json(), await self.json()
        self.deafen(deaf.wire)
        deaf.write(command("ping", id="x" * 4000) * 500)
        while self.open_connections() == 2:
            await other.ok("ping")
        await other.ok("ping")


class Floods(SocketCase):
    settings = (("commands_per_second", 10),)

    async def paced(self, flood):
        """The frames that answer `flood`, whose end is not reached until time passes."""
        flooder, other = await self.json(), await self.json()
        flooder.write(flood + GOODBYE)
        await settle()
        await other.ok("ping")
        self.assertFalse(flooder.wire.closed.called)
        while not flooder.wire.closed.called:
            await pause(0.001)
            self.world.clock.advance(0.02)
        self.world.clock.advance(0.02)
        return flooder.unread()[:-1]

    async def test_each_request_gets_its_reply_in_order(self):
        frames = await self.paced(b"".join(command("ping", id=number) for number in range(1000)))
        replies = [json.loads(each.data) for each in frames]
        self.assertEqual([reply["id"] for reply in replies], list(range(1000)))
        self.assertEqual({reply.get("code") for reply in replies}, {None, "rate_limited"})

    async def test_pings_are_paced_and_all_answered(self):
        self.assertEqual(await self.paced(frame(b"", Opcode.PING) * 3000), [Frame(Opcode.PONG, b"")] * 3000)

    async def test_frames_that_need_no_answer_are_paced_too(self):
        fragments = frame(fin=False) + frame(b"", Opcode.CONT, fin=False) * 1000 + frame(b"", Opcode.CONT)
        for flood in (frame() * 1000, frame(b"", Opcode.PONG) * 1000, fragments):
            self.assertEqual(await self.paced(flood), [])

    async def test_a_flood_is_left_unread(self):
        flooder = await self.json()
        flooder.write(frame(b"", Opcode.PING) * 10_000)
        for _ in range(5):
            await settle()
        self.assertLess(len(flooder.unread()), 3000)
        await flooder.wire.close()
        while self.open_connections() or self.world.clock.getDelayedCalls():
            await self.wait(1)


class WholeServer(LiveCase):
    def setUp(self):
        self.http_port = self.serve().http.number

    async def socket(self):
        wire = await self.connect(self.http_port)
        wire.transport.write(handshake())
        return await upgraded(wire)

    async def test_the_json_is_the_same_as_on_tcp(self):
        socket, line = await self.socket(), await self.json()
        for text in (
            *(b'{"cmd":"ping","id":[1]}', b'{"cmd":"help"}', b'{"cmd":"score"}', b'{"cmd":"freinds"}', b"{", b"[]"),
            *(b'{"cmd":"login"}', b'{"cmd":"lang","language":"it"}', '{"cmd":"score","id":"è"}'.encode()),
        ):
            socket.write(frame(text))
            line.wire.transport.write(text + b"\n")
            self.assertEqual((await socket.frame()).data + b"\n", await line.wire.until(b"\n"))

    async def test_a_websocket_player_duels_a_tcp_one(self):
        anna, bob = await self.socket(), await self.player("bob")
        await anna.ok("register", nick="anna", password="secret")
        await anna.log_in("anna")
        await anna.ok("add_friend", nick="bob")
        await bob.ok("challenge", nick="anna")
        await anna.ok("accept", nick=(await anna.event("challenged"))["from"])
        word = (await anna.event("duel_started"))["word"]
        while word:
            word = (await anna.ok("answer", text=ENGLISH[word]))["word"]
            await bob.ok("answer", text="no idea")
        result = await anna.event("duel_ended")
        self.assertEqual(result["winner"], "anna")
        self.assertEqual((await bob.event("duel_ended"))["players"], result["players"])

    async def test_a_stock_client_talks_and_is_closed_cleanly(self):
        def talk(*messages, then_close=False):
            with connect(f"ws://127.0.0.1:{self.http_port}/ws", proxy=None) as client:
                self.assertTrue(client.ping().wait(self.timeout))
                for message in messages:
                    client.send(message)
                reply = json.loads(client.recv())
                if not then_close:
                    self.assertRaises(ConnectionClosed, client.recv)
            return reply["type"], client.close_code

        self.assertEqual(await deferToThread(talk, ['{"cmd":', '"ping"}'], then_close=True), ("ok", 1000))
        self.assertEqual(await deferToThread(talk, '{"cmd":"quit"}'), ("ok", 1000))
        self.assertEqual(await deferToThread(talk, '{"cmd":"ping"}', "x" * 5000), ("ok", 1009))
