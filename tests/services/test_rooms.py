"""Coming, going and waiting, and how a room gets on with the rest of the server."""

import errno
import os

from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.support.live import LiveCase
from tests.support.typists import PLAIN_WORDS, get_ready, pass_time, play_round, room_of
from tests.support.world import World


def view(peer):
    return peer.events("typing_room")[-1]


def states(peer):
    return {member["nick"]: member["state"] for member in view(peer)["members"]}


def kinds(peer):
    return [event["type"] for event in peer.events()]


class RoomCase(SynchronousTestCase):
    def setUp(self):
        self.world = World(self, PLAIN_WORDS)
        self.peers = self.anna, self.bob, self.carla = self.world.friends("anna", "bob", "carla")
        self.pair = self.peers[:2]

    def wait(self, seconds):
        pass_time(self.world, seconds)

    def assert_nothing_is_left(self, observer):
        self.assertEqual((self.world.clock.getDelayedCalls(), observer.ok("rooms")["rooms"]), ([], []))


class LobbyTests(RoomCase):
    def test_a_round_starts_when_all_are_ready_and_there_is_no_going_back(self):
        room_of(self.peers, "battle")
        get_ready(self.pair)
        self.assertEqual(self.anna.error("ready"), "already_ready")
        self.assertEqual(self.anna.error("type", text="early"), "not_playing")
        self.assertEqual(states(self.carla), {"anna": "ready", "bob": "ready", "carla": "settings"})
        self.carla.ok("ready")
        self.assertEqual([peer.event("typing_started")["mode"] for peer in self.peers], ["battle"] * 3)

    def test_one_player_alone_waits_for_company_with_no_timer(self):
        room = room_of([self.anna], "battle")
        self.anna.ok("ready")
        self.assertEqual(self.world.clock.getDelayedCalls(), [])
        self.bob.ok("typing", room=room)
        self.bob.ok("ready")
        self.assertEqual(set(states(self.anna).values()), {"running"})

    def test_a_room_takes_sixteen_and_a_solo_room_one(self):
        room = room_of([self.world.player(f"player{number}") for number in range(16)], "race")
        own = room_of([self.anna], "solo")
        self.assertEqual([self.bob.error("typing", room=each) for each in (room, own)], ["room_full"] * 2)
        self.assertEqual((self.anna.error("typing", room=room), self.anna.ok("ready")), ("room_full", {}))

    def test_bad_requests_change_nothing(self):
        room_of(self.pair, "teams")
        self.anna.events()
        for code, cmd, arguments in [
            ("no_room", "typing", {"room": 1}),
            ("bad_request", "typing", {"mode": "chess"}),
            ("unknown_topic", "typing", {"topic": "chess"}),
            ("room_full", "setup", {"mode": "solo"}),
            ("bad_request", "setup", {"goal": 0}),
            ("bad_request", "team", {"nick": "bob", "team": 5}),
            ("bad_request", "handicap", {"nick": "bob", "percent": 101}),
            ("bad_request", "handicap", {"nick": "bob", "percent": -1}),
            ("unknown_user", "team", {"nick": "carla", "team": 1}),
            ("not_playing", "answer", {"text": "net"}),
        ]:
            self.assertEqual(self.anna.error(cmd, **arguments), code, arguments)
        self.assertEqual((self.anna.events(), len(self.anna.ok("rooms")["rooms"])), ([], 1))
        self.assertEqual([self.carla.error(cmd) for cmd in ("ready", "setup", "leave")], ["not_playing"] * 3)

    def test_only_the_host_changes_things_and_only_between_rounds(self):
        changes = [("setup", {"mode": "race"}), ("team", {"nick": "bob", "team": 1}), ("handicap", {"nick": "bob"})]
        room_of(self.pair, "battle", language="en")
        self.assertEqual({self.bob.error(cmd, **arguments) for cmd, arguments in changes}, {"not_host"})
        get_ready(self.pair)
        self.assertEqual({self.anna.error(cmd, **arguments) for cmd, arguments in changes}, {"round_running"})
        self.wait(30)
        self.anna.ok("setup", mode="race")
        self.assertEqual(view(self.bob)["settings"]["language"], "en")
        self.assertEqual(play_round(self.pair, [0, 0])[1].saw("typing_started")[0]["mode"], "race")

    def test_the_longest_in_the_room_follows_as_host(self):
        room = room_of(self.peers, "battle")
        self.anna.ok("leave")
        self.anna.ok("typing", room=room)
        self.assertEqual((view(self.anna)["host"], self.bob.ok("setup", mode="coop")), ("bob", {}))

    def test_shared_rooms_are_listed_with_the_open_ones_first(self):
        running, waiting = room_of(self.pair, "coop"), room_of([self.carla], "race", language="en")
        get_ready(self.pair)
        room_of([self.world.player("dino")], "solo")
        self.assertEqual(
            self.anna.ok("rooms")["rooms"],
            [
                {"room": waiting, "host": "carla", "mode": "race", "language": "en", "players": 1, "running": False},
                {"room": running, "host": "anna", "mode": "coop", "language": "it", "players": 2, "running": True},
            ],
        )

    def test_a_friend_can_be_invited_unless_it_is_of_no_use(self):
        self.world.player("dino")
        self.assertEqual(self.anna.error("invite", nick="bob"), "not_playing")
        room = room_of([self.anna], "solo")
        self.assertEqual(self.anna.error("invite", nick="bob"), "room_full")
        self.anna.ok("setup", mode="race")
        self.anna.ok("invite", nick="BOB")
        self.assertEqual(self.bob.events(), [{"type": "typing_invited", "room": room, "from": "anna", "mode": "race"}])
        self.bob.ok("typing", room=room)
        self.carla.ok("typing")
        self.carla.ok("ready")
        refusals = [self.anna.error("invite", nick=nick) for nick in ("bob", "carla", "dino")]
        self.assertEqual(refusals, ["bad_request", "busy", "not_friends"])


class IdleTests(RoomCase):
    def test_after_thirty_seconds_the_round_starts_without_the_idle(self):
        room_of(self.peers, "battle")
        self.wait(600)
        get_ready(self.peers[1:])
        self.assertEqual(view(self.anna)["seconds"], 30)
        self.wait(30)
        self.assertEqual(states(self.anna), {"anna": "waiting", "bob": "running", "carla": "running"})

    def test_an_idle_host_does_not_delay_every_round(self):
        room_of(self.peers, "battle")
        for _ in range(2):
            self.assertEqual(self.anna.events("typing_left"), [])
            get_ready(self.peers[1:])
            self.wait(60)
        self.assertEqual((self.anna.event("typing_left")["reason"], view(self.bob)["host"]), ("idle", "bob"))

    def test_with_too_few_ready_the_idle_make_room_but_a_newcomer_gets_a_full_wait(self):
        room = room_of(self.pair, "battle")
        self.bob.ok("ready")
        self.wait(29)
        self.carla.ok("typing", room=room)
        self.wait(29)
        self.assertEqual(self.anna.event("typing_left")["reason"], "idle")
        self.assertEqual(states(self.bob), {"bob": "ready", "carla": "settings"})

    def test_the_wait_ends_when_the_idle_player_leaves(self):
        room_of(self.peers, "battle")
        get_ready(self.pair)
        self.carla.ok("leave")
        self.assertIn("typing_started", kinds(self.anna))


class WatcherTests(RoomCase):
    def test_a_latecomer_sees_statistics_but_no_words_and_plays_the_next_round(self):
        room = room_of(self.pair, "coop")
        get_ready(self.pair)
        self.wait(3)
        self.carla.ok("typing", room=room)
        self.assertEqual([each["nick"] for each in self.carla.event("typing_standings")["players"]], ["anna", "bob"])
        self.assertEqual(states(self.carla)["carla"], "waiting")
        self.assertEqual(
            (self.carla.error("ready"), self.carla.error("type", text="x")), ("round_running", "not_playing")
        )
        self.anna.ok("type", text=self.anna.event("typing_word")["word"])
        self.wait(4)
        [changed] = self.carla.event("typing_standings")["players"]
        self.assertEqual(changed, {"nick": "anna", "score": 6, "lives": 3, "wpm": 56, "accuracy": 1})
        self.wait(40)
        self.assertEqual(len(self.carla.event("typing_ended")["players"]), 2)
        self.assertEqual(set(kinds(self.carla)), {"typing_clock", "typing_room", "typing_standings"})
        self.assertEqual(self.carla.ok("history")["games"], [])
        get_ready(self.peers)
        self.assertIn("typing_started", kinds(self.carla))

    def test_an_eliminated_player_watches_and_plays_the_next_round(self):
        room_of(self.pair, "coop")
        _, bob = play_round(self.pair, [40, 0])
        last_miss = bob.seen.index(bob.saw("typing_missed")[-1])
        afterwards = [message["type"] for message in bob.seen[last_miss:]]
        self.assertEqual(bob.seen[last_miss + 1]["members"][1]["state"], "out")
        self.assertGreater(afterwards.count("typing_standings"), 30)
        self.assertNotIn("typing_word", afterwards)
        get_ready(self.pair)
        self.assertEqual(self.bob.event("typing_started")["lives"], 3)

    def test_leaving_and_coming_back_gives_no_new_lives(self):
        room = room_of(self.pair, "coop")
        get_ready(self.pair)
        self.bob.ok("leave")
        self.bob.ok("typing", room=room)
        self.wait(5)
        self.assertEqual((states(self.bob)["bob"], self.bob.events("typing_word")), ("waiting", []))


class DropTests(RoomCase):
    def test_a_player_comes_back_to_the_same_screen(self):
        room_of(self.pair, "battle")
        get_ready(self.pair)
        self.wait(2)
        word = self.anna.event("typing_word")
        self.anna.drop()
        self.wait(3)
        anna = self.anna.resumed()
        self.assertEqual((states(anna)["anna"], anna.event("typing_started")["lives"]), ("running", 3))
        self.assertEqual(anna.event("typing_word"), word | {"ms": word["ms"] - 3500})
        self.assertTrue(anna.ok("type", text=word["word"])["hit"])
        self.wait(60)
        self.assertEqual(set(states(anna)), {"anna", "bob"})

    def test_a_result_that_came_meanwhile_is_told_once(self):
        room_of(self.pair, "battle")
        get_ready(self.pair)
        self.anna.drop()
        self.bob.ok("leave")
        anna = self.anna.resumed()
        self.assertEqual(anna.event("typing_ended")["winners"], ["anna"])
        self.assertNotIn("typing_ended", kinds(anna.resumed()))

    def test_a_place_is_kept_for_twenty_seconds(self):
        room_of(self.pair, "battle")
        self.anna.drop()
        self.wait(19)
        self.assertEqual(view(self.bob)["host"], "anna")
        self.wait(1)
        self.assertEqual(view(self.bob)["host"], "bob")
        self.assertEqual(self.anna.resumed().error("ready"), "not_playing")

    def test_a_round_that_everyone_drops_is_saved_and_leaves_nothing(self):
        room_of(self.pair, "coop")
        play_round(self.pair, [40, 40], seconds=10)
        self.anna.drop()
        self.bob.ok("logout")
        self.wait(20)
        self.assert_nothing_is_left(self.carla)
        self.assertGreater(self.anna.resumed().ok("history")["games"][0]["score"], 0)

    def test_stopping_the_server_leaves_no_timer(self):
        room_of(self.pair, "battle")
        get_ready(self.pair)
        self.world.stop()
        self.assertEqual(self.anna.event("match_aborted")["code"], "server_stopping")
        self.assertEqual(self.world.clock.getDelayedCalls(), [])


class SavingTests(RoomCase):
    def test_nobody_hears_the_result_before_it_is_on_disk(self):
        room = room_of(self.pair, "battle")
        get_ready(self.pair)
        self.world.disk.shut()
        self.wait(60)
        self.carla.ok("typing", room=room)
        self.assertEqual({peer.error("ready") for peer in self.peers}, {"round_running"})
        self.assertEqual([peer.events("typing_ended") for peer in self.peers], [[], [], []])
        self.world.disk.open()
        self.assertEqual([len(peer.events("typing_ended")) for peer in self.peers], [1, 1, 1])
        self.assertEqual(set(states(self.carla).values()), {"settings"})

    def test_everyone_may_go_while_it_is_being_saved(self):
        room_of(self.pair, "battle")
        get_ready(self.pair)
        self.world.disk.shut()
        self.anna.send("leave")
        self.bob.ok("leave")
        self.assertEqual(self.anna.replies(), [])
        self.world.disk.open()
        self.assertEqual(self.bob.ok("history")["games"][0]["outcome"], "won")
        self.assert_nothing_is_left(self.carla)

    def test_a_result_that_cannot_be_saved_is_never_announced(self):
        def full_disk(descriptor):
            raise OSError(errno.ENOSPC, "No space left on device")

        room_of(self.pair, "battle")
        get_ready(self.pair)
        patch = self.patch(os, "fsync", full_disk)
        self.wait(60)
        patch.restore()
        self.flushLoggedErrors(OSError)
        self.assertEqual(self.anna.event("match_aborted")["code"], "storage_failed")
        self.assertNotIn("typing_ended", kinds(self.anna))
        self.assert_nothing_is_left(self.carla)


COMMANDS = ["typing", "join", "join", "ready", "ready", "leave", "challenge", "accept", "dungeon", "drop", "wait"]


class OneMatchTests(RoomCase):
    def test_a_player_in_the_lobby_can_be_challenged_and_leaves_by_accepting(self):
        room_of(self.pair, "battle")
        self.world.duel(self.carla, self.anna)
        self.assertEqual(kinds(self.anna)[-2:], ["typing_left", "duel_started"])
        self.assertEqual(states(self.bob), {"bob": "settings"})
        self.assertEqual((self.anna.error("ready"), self.anna.error("typing")), ("not_playing", "busy"))
        self.assertEqual(len(self.anna.ok("rooms")["rooms"]), 1)

    def test_ready_makes_a_player_busy_and_cancels_challenges(self):
        room_of(self.pair, "battle")
        other = room_of([self.carla], "race")
        self.carla.ok("challenge", nick="anna")
        self.anna.ok("ready")
        self.assertEqual(self.carla.event("challenge_ended")["reason"], "cancelled")
        refusals = [self.carla.error("challenge", nick="anna"), self.anna.error("typing", room=other)]
        self.assertEqual([*refusals, self.anna.error("dungeon")], ["busy"] * 3)

    def test_an_eliminated_player_is_free_and_is_still_in_the_result(self):
        room_of(self.pair, "coop")
        play_round(self.pair, [40, 0], seconds=40)
        self.world.duel(self.carla, self.bob)
        self.wait(30)
        self.assertEqual(len(self.anna.event("typing_ended")["players"]), 2)
        self.assertNotIn("typing_ended", kinds(self.bob))
        self.assertTrue(self.bob.answer(True)["correct"])

    def test_entering_another_room_leaves_the_first(self):
        room_of([self.anna], "race")
        room = room_of([self.bob, self.anna], "coop")
        self.assertEqual([each["room"] for each in self.anna.ok("rooms")["rooms"]], [room])

    @settings(max_examples=40)
    @given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(COMMANDS), st.integers(0, 2)), min_size=20))
    def test_whatever_players_do_each_is_in_one_match_and_nothing_outlives_them(self, steps):
        self.setUp()
        peers, matches = self.peers, self.world.server.matches
        for who, cmd, other in steps:
            self.step(who, cmd, other)
            seated = [
                nick
                for match in {matches.match_of(each.nick) for each in peers} - {None}
                for nick in match.game.players
            ]
            self.assertCountEqual(seated, [peer.nick for peer in peers if matches.match_of(peer.nick)])
        for peer in peers:
            peer.drop()
        self.wait(600)
        self.assert_nothing_is_left(self.world.player("dino"))
        self.world.stop()

    def step(self, who, cmd, other):
        peer = self.peers[who]
        if cmd == "wait":
            self.wait(12 * other + 1)
        elif cmd == "drop":
            peer.drop()
            self.wait(12 * other)
            self.peers[who] = peer.resumed()
        elif cmd == "join":
            for room in peer.ok("rooms")["rooms"][:1]:
                peer.ask("typing", room=room["room"])
        else:
            peer.ask(cmd, nick=self.peers[other].nick, mode=["battle", "coop-shared", "solo"][other])


class SocketTests(LiveCase):
    async def test_a_race_between_a_program_and_a_terminal(self):
        self.serve()
        anna, bob = await self.player("anna"), await self.connect()
        room = (await anna.ok("typing", mode="race"))["room"]
        await anna.ok("setup", goal=10)
        bob.transport.write(b"register bob secret\r\nlogin bob secret\r\ntyping %d\r\nready\r\n" % room)
        await bob.until(b"You are ready.")
        await anna.ok("ready")
        score = 0
        while score < 10:
            word = (await anna.event("typing_word"))["word"]
            await bob.until(b">> " + word.encode())
            score = (await anna.ok("type", text=word))["score"]
        self.assertEqual((await anna.event("typing_ended"))["winners"], ["anna"])
        await bob.until(b"Won by anna!")
        self.assertEqual((await anna.ok("history"))["games"][0]["score"], score)
