import json
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World
from wq.protocols.line import LONGEST_LINE

ENDINGS = (b"\n", b"\r\n", b"\r\0")
TOO_LONG = f"That line is too long: the limit is {LONGEST_LINE} bytes.\n"


def write_in_pieces(peer, data, cuts):
    for start, end in pairwise(sorted({0, len(data), *(cut % len(data) for cut in cuts)})):
        peer.write(data[start:end])


def requests(*messages):
    return b"".join(json.dumps(message).encode() + b"\n" for message in messages)


class Opening(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)

    def test_the_server_opens_with_one_line_of_plain_text(self):
        self.assertRegex(self.world.text().greeting, rb"\AWord Quizzle[ -~]*\r\n\Z")

    def test_a_first_line_with_a_brace_chooses_json_for_good(self):
        peer = self.world.json()
        peer.write(b"{oops\nping\n")
        self.assertEqual([reply["code"] for reply in peer.replies()], ["bad_request"] * 2)

    def test_any_other_first_line_chooses_text_for_good(self):
        for first in ("ping", "", ' {"cmd":"ping"}', "[]"):
            peer = self.world.text()
            peer.say(first)
            self.assertIn("There is no command", peer.say('{"cmd":"ping"}'))


class Framing(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)

    @given(st.lists(st.sampled_from(ENDINGS), min_size=1, max_size=6), st.lists(st.integers(0, 200)))
    def test_json_lines_survive_any_ending_and_split(self, endings, cuts):
        peer = self.world.json()
        lines = ['{"cmd":"ping","id":"è%d"}'.encode() % number + ending for number, ending in enumerate(endings)]
        write_in_pieces(peer, b"".join(lines), cuts)
        self.assertEqual(peer.replies(), [{"type": "ok", "id": f"è{number}"} for number in range(len(endings))])

    @given(st.lists(st.sampled_from(ENDINGS), min_size=1, max_size=6), st.lists(st.integers(0, 40)))
    def test_text_lines_survive_any_ending_and_split(self, endings, cuts):
        peer = self.world.text()
        write_in_pieces(peer, b"".join(b"ping" + ending for ending in endings), cuts)
        self.assertEqual(peer.screen(), "pong\n" * len(endings))

    def test_the_limit_is_exact_whatever_the_ending_and_wherever_it_is_split(self):
        for size in (*range(LONGEST_LINE - 1, LONGEST_LINE + 4), 3 * LONGEST_LINE):
            for ending in ENDINGS:
                for cut in range(size - 1, size + 4):
                    peer = self.world.text()
                    write_in_pieces(peer, b"ping".ljust(size) + ending + b"ping" + ending, [cut])
                    first = "pong\n" if size <= LONGEST_LINE else TOO_LONG
                    self.assertEqual(peer.screen(), first + "pong\n", (size, ending, cut))

    def test_an_endless_line_gets_one_error_and_no_part_of_it_runs(self):
        peer = self.world.text()
        for _ in range(100):
            peer.write(b"quit".ljust(1000))
        self.assertEqual(peer.screen(), TOO_LONG)
        self.assertEqual(peer.say("quit\nping"), "pong\n")

    def test_a_long_first_line_of_json_is_refused_in_json(self):
        peer = self.world.json()
        self.assertEqual(peer.error("ping", padding="x" * LONGEST_LINE), "bad_request")
        peer.ok("ping")

    def test_blank_lines_get_no_reply(self):
        text, program = self.world.text(), self.world.json()
        self.assertEqual(text.say("\n \t\r\nping"), "pong\n")
        program.write(b'{"cmd":"ping"}\n\n \r\n')
        self.assertEqual(program.replies(), [{"type": "ok"}])

    @given(st.binary(max_size=60) | st.lists(st.sampled_from(b"\xff\xfa\xfb\xfd\xf0\xc3\r\n\0x")).map(bytes))
    def test_no_bytes_break_a_connection(self, junk):
        text, program = self.world.text(), self.world.json()
        text.say("ping")
        program.ok("ping")
        text.write(junk + b"\n")
        program.write(junk + b"\n")
        self.assertRegex(text.say("ping"), "pong$")
        self.assertLessEqual({reply["code"] for reply in program.replies()}, {"bad_request"})
        program.ok("ping")


class Pipelining(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.peer = self.world.json()
        self.world.hashing.shut()

    def sign_up(self):
        account = {"nick": "anna", "password": "secret"}
        self.peer.write(requests({"cmd": "register", **account, "id": "up"}, {"cmd": "login", **account, "id": "in"}))

    def outcomes(self):
        return [(reply.get("id"), reply.get("code", "ok")) for reply in self.peer.replies()]

    def test_commands_and_errors_wait_their_turn_behind_slow_ones(self):
        self.sign_up()
        self.peer.write(b"x" * 2 * LONGEST_LINE + b"\n" + requests({"cmd": "nope", "id": 1}, {"cmd": "score", "id": 2}))
        self.assertEqual(self.outcomes(), [])
        self.world.disk.shut()
        self.world.hashing.open()
        self.assertEqual(self.outcomes(), [])
        self.world.disk.open()
        self.assertEqual(
            self.outcomes(), [("up", "ok"), ("in", "ok"), (None, "bad_request"), (1, "unknown_command"), (2, "ok")]
        )

    def test_a_slow_command_keeps_no_other_connection_waiting(self):
        self.sign_up()
        self.assertEqual(self.world.text().say("ping"), "pong\n")

    def test_a_long_queue_stops_the_reading_until_it_is_worked_off(self):
        self.sign_up()
        self.peer.write(requests(*({"cmd": "score", "id": number} for number in range(2000))))
        self.assertEqual(self.peer.transport.producerState, "paused")
        self.world.hashing.open()
        self.assertEqual(self.outcomes()[2:], [(number, "ok") for number in range(2000)])
        self.assertEqual(self.peer.transport.producerState, "producing")

    def test_a_half_close_waits_for_the_replies_and_drops_an_unfinished_line(self):
        self.sign_up()
        self.peer.write(b'{"cmd":"ping"}')
        self.peer.protocol.readConnectionLost()
        self.assertFalse(self.peer.is_closed)
        self.world.hashing.open()
        self.assertEqual(self.outcomes(), [("up", "ok"), ("in", "ok")])
        self.assertTrue(self.peer.is_closed)

    def test_nothing_runs_after_quit(self):
        self.peer.write(requests({"cmd": "quit", "id": 1}, {"cmd": "ping", "id": 2}))
        self.assertEqual(self.outcomes(), [(1, "ok")])
        self.assertTrue(self.peer.is_closed)

    def test_the_queue_of_a_lost_connection_is_dropped(self):
        self.sign_up()
        self.peer.drop()
        self.world.hashing.open()
        self.world.json().log_in("anna")
        self.assertNotIn("in", dict(self.outcomes()))


class Pacing(SynchronousTestCase):
    def setUp(self):
        self.world = World(self, commands_per_second=4)

    def flood(self, peer, count):
        peer.write(requests(*({"cmd": "ping", "id": number} for number in range(count))))

    def test_a_burst_is_refused_past_two_seconds_worth_until_time_passes(self):
        peer = self.world.json()
        self.flood(peer, 10)
        self.assertEqual([reply.get("code") for reply in peer.replies()], [None] * 8 + ["rate_limited"] * 2)
        self.world.json().ok("ping")
        self.world.clock.advance(0.25)
        peer.ok("ping")

    def test_a_flood_is_read_in_slices_and_every_request_has_its_reply(self):
        peer = self.world.json()
        self.flood(peer, 1000)
        first = peer.replies()
        self.assertLess(len(first), 200)
        self.world.clock.pump([0.1] * 20)
        self.assertEqual([reply["id"] for reply in first + peer.replies()], list(range(1000)))

    def test_junk_and_blank_lines_are_paced_too(self):
        for first in (b"ping\n", b'{"cmd":"ping"}\n'):
            for line in (b"\n", b"nonsense\n", b"x" * 5000 + b"\n"):
                peer = self.world.text()
                peer.write(first + line * 10 + first)
                self.assertIn("Too many commands", peer.screen().splitlines()[-1])

    def test_zero_turns_pacing_off(self):
        peer = World(self, commands_per_second=0).json()
        self.flood(peer, 1000)
        self.assertEqual([reply["type"] for reply in peer.replies()], ["ok"] * 1000)
