from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.protocols.test_line import ENDINGS, write_in_pieces
from tests.support.world import World
from wq.protocols.telnet import HIDE_INPUT, SHOW_INPUT, TelnetFilter

WILL, WONT, DO, DONT, BEGIN, END = (bytes([0xFF, code]) for code in (251, 252, 253, 254, 250, 240))
ECHO, TERMINAL_TYPE, WINDOW_SIZE = b"\x01", b"\x18", b"\x1f"


def subnegotiation(option, parameters):
    return BEGIN + option + parameters.replace(b"\xff", b"\xff\xff") + END


in_a_line = st.integers(0, 255).filter(lambda byte: byte not in b"\r\n").map(lambda byte: bytes([byte]))
commands = st.one_of(
    st.tuples(st.sampled_from([WILL, WONT, DO, DONT]), in_a_line).map(b"".join),
    st.integers(241, 249).map(lambda code: bytes([0xFF, code])),
    st.lists(st.sampled_from(b"\0\n\r\xf0\xffP"), min_size=4, max_size=4).map(
        lambda size: subnegotiation(WINDOW_SIZE, bytes(size))
    ),
    st.lists(in_a_line, max_size=20).map(lambda name: subnegotiation(TERMINAL_TYPE, b"".join(name))),
)
insertions = st.lists(st.tuples(st.integers(0, 99), commands), max_size=6)
cuts = st.lists(st.integers(0, 200)) | st.just(range(200))


def interleaved(text, insertions):
    pieces = [bytes([byte]) for byte in text]
    for position, command in insertions:
        pieces.insert(position % len(pieces), command)
    return b"".join(pieces)


class Negotiation(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)

    @given(insertions, st.sampled_from(ENDINGS), cuts)
    def test_it_never_disturbs_text_wherever_it_falls_and_however_it_is_split(self, insertions, ending, cuts):
        peer = self.world.text()
        write_in_pieces(peer, interleaved((b"ping" + ending) * 2, insertions), cuts)
        self.assertEqual(TelnetFilter().feed(peer.received()), b"pong\r\n" * 2)

    @given(insertions, st.sampled_from(ENDINGS), cuts)
    def test_none_is_sent_to_a_json_client(self, insertions, ending, cuts):
        peer = self.world.json()
        write_in_pieces(peer, interleaved((b'{"cmd":"ping"}' + ending) * 2, insertions), cuts)
        self.assertEqual(peer.received(), b'{"type":"ok"}\n' * 2)

    @given(st.lists(st.sampled_from(b"\xff\xff\xff\xfa\xfb\xfd\xf0\x1f\nx")).map(bytes))
    def test_even_broken_commands_read_the_same_byte_by_byte(self, data):
        slow = TelnetFilter()
        self.assertEqual(b"".join(slow.feed(bytes([byte])) for byte in data), TelnetFilter().feed(data))

    def test_options_are_turned_down_once_the_client_is_known_to_speak_text(self):
        peer = self.world.text()
        peer.write(WILL + WINDOW_SIZE + DO + TERMINAL_TYPE)
        self.assertEqual(peer.received(), b"")
        peer.write(b"ping\r\n")
        self.assertEqual(peer.received(), DONT + WINDOW_SIZE + WONT + TERMINAL_TYPE + b"pong\r\n")

    def test_refusals_and_consent_to_hide_input_get_no_answer_that_could_loop(self):
        peer = self.world.text()
        peer.say("ping")
        peer.write(WONT + WINDOW_SIZE + DONT + ECHO + DO + ECHO)
        self.assertEqual(peer.received(), b"")

    def test_ctrl_c_gets_the_timing_mark_that_telnet_waits_for(self):
        peer = self.world.text()
        peer.say("ping")
        peer.write(b"\xff\xf4" + DO + b"\x06")
        self.assertEqual(peer.received(), WONT + b"\x06")

    def test_an_unfinished_command_spoils_only_its_own_line(self):
        for start in (b"\xff", WILL, BEGIN, BEGIN + TERMINAL_TYPE + b"xterm", BEGIN + b"x" * 1000):
            peer = self.world.text()
            peer.write(b"oops" + start + b"\r\n")
            self.assertIn("There is no command", peer.screen())
            self.assertEqual(peer.say("ping"), "pong\n")


class PasswordPrompt(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.peer = self.world.text()

    def typed(self, line):
        self.peer.write(line + b"\r\n")
        return self.peer.received()

    def log_in(self):
        self.peer.say("register anna secret\nlogin anna secret")

    def test_input_is_hidden_before_the_prompt_and_shown_after_the_password(self):
        self.assertRegex(self.typed(b"register anna"), b"(?s)^" + HIDE_INPUT + b".*Password: ")
        shown = self.typed(DO + ECHO + b"secret")
        self.assertRegex(shown, b"(?s)^" + SHOW_INPUT + b".*Welcome, anna")
        self.assertNotIn(b"secret", shown)
        self.world.json().log_in("anna", "secret")

    def test_a_password_is_taken_exactly_as_typed(self):
        for nick, password in [("anna", "/quit"), ("bob", " two  words "), ("carla", "perché")]:
            self.world.json().ok("register", nick=nick, password=password)
            self.assertIn(f"Hello, {nick}", self.world.text().say(f"login {nick}\r\n{password}"))

    def test_an_empty_password_is_refused_and_ends_the_prompt(self):
        self.assertIn("cannot be empty", self.peer.say("register anna\r\n"))
        self.assertEqual(self.peer.say("ping"), "pong\n")

    def test_a_password_that_is_not_utf8_is_refused(self):
        for line in ("register anna perché", "register anna\r\nperché"):
            self.assertIn(b"not UTF-8", self.typed(line.encode("latin-1")))
        self.world.player("anna")

    def test_a_change_asks_for_both_passwords(self):
        self.log_in()
        self.assertIn("Old password:", self.peer.say("password"))
        self.assertIn("New password:", self.peer.say("secret"))
        self.assertIn("Password changed", self.peer.say("better one"))
        self.peer.say("logout")
        self.world.json().log_in("anna", "better one")

    def test_nothing_is_asked_for_a_command_that_needs_a_login(self):
        self.assertEqual(self.peer.say("password"), "Log in first.\n")

    def test_an_event_is_readable_and_the_prompt_follows_it(self):
        self.log_in()
        self.peer.say("password")
        self.world.player("bob").ok("add_friend", nick="anna")
        self.assertRegex(self.peer.screen(), r"(?s)^\x1b\[0m.*bob added you.*Old password: ")

    def test_the_terminal_is_restored_however_the_prompt_ends(self):
        endings = [
            lambda peer: peer.write(b"x" * 5000 + b"\n"),
            lambda peer: peer.protocol.readConnectionLost(),
            lambda peer: self.world.server.stop(),
        ]
        self.world.json().ok("register", nick="anna", password="secret")
        for end in endings:
            peer = self.world.text()
            peer.say("login anna secret\npassword")
            end(peer)
            self.assertIn(SHOW_INPUT + b"\x1b[0m", peer.received())
            peer.drop()
