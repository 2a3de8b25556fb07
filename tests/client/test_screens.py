"""Everything outside games, as a player sees it."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tests.client.seat import Seat, SeatCase
from tests.support.typists import PLAIN_WORDS
from tests.support.world import World
from wq.domain.commands import Login


class LoginTests(SeatCase):
    def test_a_password_is_never_shown(self):
        seat = Seat(self.world)
        seat.press(*"bob", "enter", *"secret")
        self.sees(r"Password +\*{6}\.", seat)
        self.sees_no("secret", seat)

    def test_after_a_wrong_password_only_that_is_typed_again(self):
        self.anna.press("o")
        self.anna.enter("anna", "wrong")
        self.sees("Wrong nick or password")
        self.anna.enter("secret")
        self.sees("anna @")

    def test_after_two_different_passwords_only_those_are_typed_again(self):
        seat = Seat(self.world)
        seat.press("f2")
        seat.enter("niccolo\u0300", "one", "two")
        self.sees("passwords differ", seat)
        seat.enter("one", "one")
        self.sees("niccolò @", seat)

    def test_a_server_that_is_down_is_explained_in_either_language_and_retried(self):
        seat = Seat(self.world, is_plugged=False)
        seat.wait(1)
        self.sees("(?s)does not answer.*wq play", seat)
        seat.press("f4", *"bo")
        self.sees("non risponde", seat)
        seat.plug_in()
        self.sees_no("non risponde", seat)
        seat.enter("b", "wrong")
        self.sees("(?s)bob.*Nick o password", seat)

    def test_a_token_that_has_ended_leads_to_the_form(self):
        self.sees("Log in again", Seat(self.world, token="bob.old"))

    def test_a_private_account_is_made_once_and_entered_unasked(self):
        for _ in range(2):
            seat = Seat(self.world, account=Login("player", "key"))
            self.sees("player @ private server", seat)
            seat.cable.unplug()

    def test_logging_out_leaves_nothing_for_the_next_player(self):
        self.anna.enter("/friends")
        self.anna.press("escape", "o")
        self.anna.sign_up("carla").press("/", "up")
        self.sees(r"│ / +│")
        self.sees_no("bob")

    def test_logging_out_with_no_connection_is_not_undone_by_the_next_one(self):
        self.anna.cable.unplug()
        self.anna.press("o")
        self.anna.plug_in()
        self.sees_no("anna")

    def test_a_replaced_player_is_told_why_for_good(self):
        other = Seat(self.world, token=self.anna.client.token)
        self.anna.wait(30)
        self.sees("(?s)Log in.*another connection")
        self.sees("anna @", other)


class AccountTests(SeatCase):
    def test_an_export_opens_in_the_pager(self):
        self.anna.enter("/export")
        self.sees(r'(?s)"nick": "anna".*"bob"')

    def test_deleting_the_account_leads_to_the_form_with_no_token(self):
        self.anna.enter("/delete_account", "wrong")
        self.sees("Wrong nick or password")
        self.anna.press("ctrl-u")
        self.anna.enter("secret")
        self.sees("(?s)Log in.*Your account is deleted")
        self.sees_no("does not answer")
        self.assertIsNone(self.anna.client.token)

    def test_a_player_who_is_put_out_is_told_why_and_stays_out(self):
        for code, reason in ("kicked", "operator"), ("banned", "banned"), ("password_reset", "was reset"):
            seat = Seat(self.world).sign_up(code)
            self.world.server.players.expel(code, code)
            seat.wait(2)
            self.sees(f"(?s)Log in.*{reason}", seat)

    def test_a_login_timeout_goes_unnoticed(self):
        seat = Seat(self.world)
        seat.press("f2", *"carla")
        before = seat.look()
        seat.cable.time_out()
        self.assertEqual((seat.look(), len(seat.cable.attempts)), (before, 2))
        seat.enter("", "secret", "secret")
        self.sees("carla @", seat)


class HomeTests(SeatCase):
    def test_presence_is_live_and_the_selection_stays_with_its_friend(self):
        self.world.player("carla").ok("add_friend", nick="anna")
        self.sees(r"(?s)● bob +online.*● carla")
        self.bob.drop()
        self.sees(r"(?s)● carla.*○ bob +offline")
        self.assertEqual(self.anna.styled("selected"), ["bob"])

    def test_a_friend_is_shown_as_playing_only_until_the_game_ends(self):
        self.bob.ok("dungeon")
        self.anna.press("r")
        self.sees("bob +playing")
        self.bob.ok("flee")
        self.anna.wait(5)
        self.sees("bob +online")

    def test_nothing_is_redrawn_while_nothing_happens(self):
        self.anna.wait(7)
        self.assertIsNone(self.anna.app.next_redraw())

    def test_a_refused_form_stays_open_with_the_reason(self):
        self.anna.enter("anobody")
        self.sees("(?s)Nick +nobody.*Nobody is called")

    def test_a_challenge_counts_down_and_takes_no_keys_from_a_field(self):
        self.anna.press("a", *"da")
        self.bob.ok("challenge", nick="anna")
        self.anna.press(*"nny")
        self.anna.wait(5.5)
        for size in (24, 80), (16, 50):
            self.sees("(?s) 15 s .*bob challenges you.*Nick +danny", size=size)
        self.anna.press("f3", "!")
        self.assertEqual(self.bob.event("challenge_ended")["reason"], "declined")
        self.sees("Nick +danny!")

    def test_a_challenge_can_be_taken_back(self):
        self.anna.press("enter", "enter")
        self.sees("Waiting for bob")
        self.anna.press("f3")
        self.assertEqual(self.bob.event("challenge_ended")["reason"], "cancelled")

    def test_a_lost_connection_leaves_what_is_being_typed(self):
        self.anna.press("a", *"car")
        self.anna.cable.unplug()
        self.sees("Trying again")
        self.anna.plug_in()
        self.sees_no("Trying again")
        self.sees("Nick +car")

    def test_a_window_that_is_too_small_says_what_it_needs(self):
        self.sees("too small", size=(15, 80))
        self.sees("too small", size=(24, 49))


class CommandLineTests(SeatCase):
    def test_commands_and_friends_are_completed(self):
        self.anna.press("/", *"chal", "tab", "B", "tab")
        self.sees("/challenge bob ")

    def test_earlier_lines_come_back(self):
        self.anna.enter("/ping", "/score")
        self.anna.press("/", "up", "up")
        self.sees("/ping")

    def test_a_password_is_hidden_and_not_kept_however_the_line_begins(self):
        for start in "/", "//", "/ ":
            self.anna.press(*start, *"password wrong newer")
            self.sees(r"/password \*{5} \*{5}")
            self.anna.press("enter")
        self.assertEqual(self.anna.app.history, [])

    def test_a_password_that_is_left_off_is_asked_for_and_no_token_is_shown(self):
        self.anna.enter("/password", "secret", "newer")
        self.sees("Password changed")
        self.sees_no(self.anna.client.token)

    def test_a_long_reply_is_folded_and_scrolls_back_at_once(self):
        self.anna.enter("/help")
        self.sees("register")
        self.anna.press(*["page-down"] * 20)
        self.sees("/score")
        bottom = self.anna.look()
        self.anna.press("up")
        self.assertNotEqual(self.anna.look(), bottom)


class RandomPlayTests(SynchronousTestCase):
    KEYS = (
        *"afthdrmsniolbpu123/è ",
        *("enter", "escape", "tab", "up", "down", "left", "right", "backspace", "end", "f2", "f3", "f4"),
        *["enter"] * 8,
        *["down", "right", "f2"] * 2,
    )
    LINES = (
        *("challenge anna", "challenge bob", "typing teams", "typing race", "invite anna", "invite bob", "ready"),
        *("practice", "quick"),
    )
    SIZES = ((16, 50), (24, 80), (60, 200), (1, 1))

    def test_no_keys_at_any_time_break_a_screen_or_draw_outside_it(self):
        seen = set()
        for seed in range(4):
            seen |= self.play(Random(seed), 500)
        self.assertEqual(self.flushLoggedErrors(), [])
        screens = "Duel", "Review", "Rooms", "Room", "Dungeon", "Practice", "Quick"
        self.assertLessEqual({f"{name}Screen" for name in screens}, seen)

    def play(self, random, steps):
        world, seen = World(self, PLAIN_WORDS, match_seconds=5), set()
        seats = {"anna": Seat(world).sign_up("anna"), "bob": Seat(world, "it").sign_up("bob")}
        seats["anna"].enter("abob")
        for _ in range(steps):
            nick, seat = random.choice(list(seats.items()))
            if (luck := random.random()) < 0.06:
                seat.wait(random.choice([1, 6]))
            elif luck < 0.07:
                seat.cable.unplug()
                seat.cable.is_plugged = True
            elif luck < 0.2:
                seat.enter("/" + random.choice(self.LINES))
            elif seat.client.nick is None:
                seat.cable.unplug()
                seats[nick] = Seat(world, account=Login(nick, "secret"))
            else:
                seat.press(random.choice(self.KEYS))
            seat.look(*random.choice(self.SIZES))
            seen.add(type(seat.app.screen).__name__)
        return seen
