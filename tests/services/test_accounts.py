from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World
from wq.services.guessing import GUESSES
from wq.services.tokens import TOKEN_SECONDS


class AccountTests(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.peer = self.world.json()

    def test_registration_errors(self):
        self.peer.ok("register", nick="Niccolò", password="secret")
        for nick, password, code in [
            ("NICCOLO\u0300", "x", "nick_taken"),
            ("bot", "x", "bad_nick"),
            ("anna", "", "empty_password"),
            ("anna", "   ", "empty_password"),
            ("anna", "x" * 257, "bad_password"),
        ]:
            self.assertEqual(self.peer.error("register", nick=nick, password=password), code)

    def test_of_two_simultaneous_registrations_one_wins(self):
        other = self.world.json()
        self.world.hashing.shut()
        self.peer.send("register", nick="anna", password="first")
        other.send("register", nick="ANNA", password="second")
        self.world.hashing.open()
        self.assertEqual([self.peer.replies()[0]["type"], other.replies()[0]["code"]], ["ok", "nick_taken"])
        self.assertEqual(other.log_in("ANNA", "first")["nick"], "anna")

    def test_closed_registration(self):
        peer = World(self, registration="closed").json()
        self.assertEqual(peer.error("register", nick="anna", password="x"), "registration_closed")

    def test_login_errors(self):
        anna = self.world.player("anna")
        self.assertEqual(self.peer.error("score"), "not_logged_in")
        self.assertEqual(self.peer.error("login", nick="anna", password="wrong"), "bad_credentials")
        self.assertEqual(self.peer.error("login", nick="nobody", password="secret"), "bad_credentials")
        self.assertEqual(self.peer.error("login", nick="anna", password="secret"), "already_logged_in")
        self.assertEqual(anna.error("login", nick="anna", password="secret"), "already_logged_in")

    def test_of_two_simultaneous_logins_one_wins(self):
        self.peer.ok("register", nick="anna", password="secret")
        peers = [self.peer, self.world.json()]
        self.world.disk.shut()
        for peer in peers:
            peer.send("login", nick="anna", password="secret")
        self.world.disk.open()
        self.assertEqual([peer.replies()[0].get("code") for peer in peers], [None, "already_logged_in"])

    def test_a_connection_lost_during_login_leaves_nobody_logged_in(self):
        self.peer.ok("register", nick="anna", password="secret")
        self.world.hashing.shut()
        self.peer.send("login", nick="anna", password="secret")
        self.peer.drop()
        self.world.hashing.open()
        self.assertEqual(self.world.json().log_in("anna")["nick"], "anna")

    def test_an_accent_in_a_password_may_be_composed_either_way(self):
        self.peer.ok("register", nick="anna", password="perché")
        self.assertEqual(self.peer.log_in("anna", "perche\u0301")["nick"], "anna")

    def test_resume_replaces_a_connection_that_looks_alive(self):
        old = self.world.player("anna")
        new = old.resumed()
        self.assertEqual((old.event("closing")["code"], old.is_closed), ("replaced", True))
        old.drop()
        self.assertEqual(new.ok("score")["score"], 0)

    def test_a_token_survives_a_restart_and_then_expires(self):
        anna = self.world.player("anna")
        self.world.restart()
        anna.resumed().drop()
        self.world.clock.advance(TOKEN_SECONDS)
        self.assertEqual(self.world.json().error("resume", token=anna.token), "bad_token")

    def test_only_the_token_resumes(self):
        anna = self.world.player("anna")
        for token in ["", "anna", "anna.", anna.token[:-1], anna.udp_token, f"anna.{anna.udp_token}"]:
            self.assertEqual(self.peer.error("resume", token=token), "bad_token")

    def test_logout_and_quit_end_the_token(self):
        for command in ("logout", "quit"):
            player = self.world.player(f"anna-{command}")
            player.ok(command)
            self.assertEqual(player.is_closed, command == "quit")
            self.assertEqual(self.peer.error("resume", token=player.token), "bad_token")

    def test_a_new_password_ends_the_old_one_and_its_tokens(self):
        anna = self.world.player("anna")
        self.assertEqual(anna.error("password", old="wrong", new="new"), "bad_credentials")
        self.assertEqual(anna.error("password", old="secret", new=""), "empty_password")
        token = anna.ok("password", old="secret", new="new")["token"]
        self.assertEqual(self.peer.error("resume", token=anna.token), "bad_token")
        self.assertEqual(self.peer.error("login", nick="anna", password="secret"), "bad_credentials")
        self.peer.ok("resume", token=token)
        self.peer.ok("logout")
        self.peer.log_in("anna", "new")

    def test_no_password_or_token_is_stored(self):
        anna = self.world.player("anna")
        stored = b"".join(path.read_bytes() for path in self.world.folder.iterdir())
        self.assertIn(b"$argon2id$", stored)
        self.assertNotIn(b"secret", stored)
        self.assertNotIn(anna.token.removeprefix("anna.").encode(), stored)

    def test_guessing_is_slowed_but_not_for_the_owner_elsewhere(self):
        self.peer.ok("register", nick="anna", password="secret")
        for _ in range(GUESSES.free):
            self.assertEqual(self.world.json().error("login", nick="anna", password="x"), "bad_credentials")
        self.peer.send("login", nick="anna", password="x")
        self.assertEqual(self.world.json("127.0.0.2").log_in("anna")["nick"], "anna")
        self.assertEqual(self.peer.replies(), [])
        self.world.clock.advance(1)
        self.assertEqual(self.peer.replies()[0]["code"], "bad_credentials")

    def test_a_clock_that_is_set_back_does_not_lock_the_owner_out(self):
        self.peer.ok("register", nick="anna", password="secret")
        for _ in range(GUESSES.free):
            self.peer.error("login", nick="anna", password="x")
        self.world.clock.advance(-3600)
        self.peer.send("login", nick="anna", password="secret")
        self.world.clock.advance(1)
        self.assertEqual(self.peer.replies()[0]["nick"], "anna")
