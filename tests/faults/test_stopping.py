"""Signals to real processes, and what a draining server still allows."""

import signal

from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from tests.faults.audit import assert_sound, opened_copy
from tests.faults.running import RunningServer, websocket_client
from tests.support.live import ENGLISH, ClientCase, write_words
from tests.support.process import SERVE
from tests.support.world import World, temporary_folder
from tests.test_startup import LAUNCHERS

LONGER_THAN_THE_TEST = 3600


class SignalTests(ClientCase):
    def setUp(self):
        folder = temporary_folder(self)
        self.data, self.words = folder / "data", write_words(folder)

    def start(self, launcher=SERVE, drain_seconds=LONGER_THAN_THE_TEST):
        settings = {"words": 3, "match_seconds": LONGER_THAN_THE_TEST, "drain_seconds": drain_seconds}
        self.server = RunningServer(self, self.data, launcher, dictionary=self.words, **settings)
        self.port = self.server.port

    async def resumed(self, player):
        client = await self.json()
        await client.ok("resume", token=player.token)
        client.token = player.token
        return client

    async def signal_during_a_duel(self, anna, bob, number=signal.SIGTERM):
        await anna.ok("challenge", nick="bob")
        await bob.ok("accept")
        self.server.process.send_signal(number)
        self.assertEqual((await anna.event("notice"))["code"], "draining")

    async def assert_clean_end(self, *players):
        for player in players:
            self.assertEqual((await player.event("closing"))["code"], "server_stopping")
        self.assertEqual(await self.server.exit_status(), 0, self.server.output)
        self.assertNotIn("Traceback", self.server.output)

    async def assert_cut_short(self, anna, bob):
        self.assertIn("does not count", (await anna.event("match_aborted"))["message"])
        await self.assert_clean_end(anna, bob)
        with opened_copy(self.data) as store:
            self.assertEqual(assert_sound(store, "anna"), [])

    async def test_under_every_launcher_a_running_duel_ends_and_counts_and_tokens_survive(self):
        players = []
        for earlier_duels, launcher in enumerate(LAUNCHERS):
            self.start(launcher)
            players = players or await self.friends("anna", "bob", "carla")
            anna, bob = await self.resumed(players[0]), await self.resumed(players[1])
            self.assertEqual((await anna.ok("score"))["score"], 9 * earlier_duels)
            async with websocket_client(self.server) as carla:
                await carla.ok("resume", token=players[2].token)
                await self.signal_during_a_duel(anna, bob)
                self.assertEqual((await carla.ask("challenge", nick="bot"))["code"], "server_stopping")
                await bob.wire.close()
                bob = await self.resumed(bob)
                word = (await anna.event("duel_started"))["word"]
                while word:
                    word = (await anna.ok("answer", text=ENGLISH[word]))["word"]
                    await bob.ok("answer", text="no idea")
                self.assertEqual((await bob.event("duel_ended"))["winner"], "anna")
                await self.assert_clean_end(anna, bob, carla)
        with opened_copy(self.data) as store:
            self.assertEqual(len(assert_sound(store, "anna")), len(LAUNCHERS))

    async def test_a_duel_is_waited_for_only_so_long(self):
        self.start(drain_seconds=0.3)
        anna, bob = await self.friends("anna", "bob")
        await self.signal_during_a_duel(anna, bob)
        await self.assert_cut_short(anna, bob)

    async def test_under_every_launcher_a_second_signal_ends_the_wait(self):
        players = []
        for launcher, number in zip(LAUNCHERS, [signal.SIGINT, signal.SIGTERM, signal.SIGTERM], strict=True):
            self.start(launcher)
            players = players or await self.friends("anna", "bob")
            anna, bob = [await self.resumed(player) for player in players]
            await self.signal_during_a_duel(anna, bob, number)
            self.server.process.send_signal(number)
            await self.assert_cut_short(anna, bob)


class DrainingTests(SynchronousTestCase):
    def setUp(self):
        self.world = World(self, match_seconds=LONGER_THAN_THE_TEST)
        self.anna, self.bob, self.carla, self.dario = self.world.friends("anna", "bob", "carla", "dario")
        self.world.duel(self.anna, self.bob)

    def drain(self):
        return Deferred.fromCoroutine(self.world.server.drain(lambda: True))

    def test_no_game_of_any_kind_starts(self):
        self.dario.ok("challenge", nick="carla")
        self.drain()
        for cmd in ("accept", "quick", "typing", "dungeon", "practice"):
            self.assertEqual(self.carla.error(cmd), "server_stopping", cmd)

    def test_a_dungeon_that_was_won_cannot_be_played_again(self):
        outcome = "lost"
        while outcome == "lost":
            self.carla.ok("dungeon")
            while not (outcome := self.carla.ok("fight")["outcome"]):
                pass
        self.drain()
        self.assertEqual(self.carla.error("again"), "server_stopping")

    def test_a_typing_round_can_be_finished_but_not_played_again(self):
        self.carla.ok("typing")
        self.carla.ok("ready")
        self.drain()
        self.world.clock.pump([1] * 120)
        self.carla.event("typing_ended")
        self.assertEqual(self.carla.error("ready"), "server_stopping")

    def test_a_room_that_was_about_to_start_does_not(self):
        third = self.world.player("elena")
        room = self.carla.ok("typing", mode="coop")["room"]
        for player in (self.dario, third):
            player.ok("typing", room=room)
        for player in (self.carla, self.dario):
            player.ok("ready")
        self.drain()
        self.world.clock.pump([1] * 60)
        self.assertEqual(self.carla.events("typing_started"), [])

    def test_practice_goes_on_and_is_saved_at_the_end(self):
        self.carla.ok("practice")
        drained = self.drain()
        self.carla.ok("answer", text="no idea")
        self.anna.ok("leave")
        self.bob.ok("leave")
        self.world.clock.advance(1)
        self.successResultOf(drained)
        self.assertEqual([game["game"] for game in self.carla.ok("history")["games"]], ["practice"])

    def test_whoever_was_waiting_for_a_game_is_told(self):
        self.carla.ok("quick")
        self.dario.ok("typing")
        self.drain()
        for player in (self.carla, self.dario):
            self.assertEqual(player.event("match_aborted")["code"], "server_stopping")

    def test_the_last_result_is_waited_for_until_it_is_on_disk(self):
        drained = self.drain()
        self.world.disk.shut()
        self.anna.answer(True, True, True)
        self.bob.send("leave")
        self.world.clock.pump([1] * 5)
        self.assertNoResult(drained)
        self.world.disk.open()
        self.world.clock.advance(1)
        self.successResultOf(drained)
        self.assertEqual(self.anna.event("duel_ended")["winner"], "anna")
