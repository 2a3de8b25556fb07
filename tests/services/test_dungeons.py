import os

from twisted.trial.unittest import SynchronousTestCase

from tests.support.live import LiveCase
from tests.support.world import World
from wq.domain.dungeon.rules import COMEBACK_SECONDS

ONE_LOSS = {"won": 0, "drawn": 0, "lost": 1, "streak": 0, "best_streak": 0}


def fight_it_out(peer):
    while not (scene := peer.ok("fight"))["outcome"]:
        pass
    return scene


def reach(peer, outcome, **options):
    """Play until a game ends so."""
    while True:
        peer.ok("dungeon", **options)
        if (scene := fight_it_out(peer))["outcome"] == outcome:
            return scene


def record_of(peer):
    return peer.ok("score")["dungeon"]


class DungeonCase(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.anna, self.bob = self.world.friends("anna", "bob")

    def back(self):
        """Anna's new connection, and the game that she is said to be in."""
        peer = self.world.json()
        return peer, peer.ok("resume", token=self.anna.token)["playing"]


class PlayTests(DungeonCase):
    def test_moves_need_a_dungeon(self):
        self.assertEqual({self.anna.error(move) for move in ("fight", "drink", "flee", "again")}, {"not_playing"})
        self.world.duel(self.anna, self.bob)
        self.assertEqual([self.anna.error("fight"), self.anna.error("dungeon")], ["not_playing", "busy"])

    def test_each_player_has_a_monster_of_their_own(self):
        self.anna.ok("dungeon")
        opening = self.bob.ok("dungeon")
        fight_it_out(self.anna)
        scene = self.bob.ok("drink")
        self.assertEqual((scene["monster"], scene["round"], self.bob.events()), (opening["monster"], 1, []))

    def test_entering_twice_does_not_deal_another_monster(self):
        self.anna.ok("dungeon")
        self.assertEqual([self.anna.error("dungeon"), self.anna.error("again")], ["busy", "busy"])

    def test_again_follows_a_win_or_a_draw_and_not_a_loss(self):
        for outcome in ("won", "drawn"):
            record = reach(self.anna, outcome)["record"]
            scene = self.anna.ok("again")
            self.assertEqual((scene["outcome"], scene["record"]), (None, record))
            self.assertEqual(self.anna.ok("flee")["outcome"], "lost")
            self.assertEqual(self.anna.error("again"), "not_playing")

    def test_a_player_is_busy_in_a_fight_and_free_between_games(self):
        self.bob.ok("challenge", nick="anna")
        self.anna.ok("dungeon")
        self.assertEqual(self.bob.event("challenge_ended")["reason"], "cancelled")
        self.assertEqual(self.bob.error("challenge", nick="anna"), "busy")
        self.anna.ok("flee")
        reach(self.anna, "won")
        self.bob.ok("challenge", nick="anna")
        self.anna.ok("again")
        self.assertEqual(self.bob.event("challenge_ended")["reason"], "cancelled")

    def test_a_duel_after_a_win_costs_no_streak(self):
        record = reach(self.anna, "won")["record"]
        self.world.duel(self.bob, self.anna)
        self.assertEqual((self.anna.error("again"), record_of(self.anna)), ("not_playing", record))


class RecordTests(DungeonCase):
    def test_it_outlives_a_restart_and_never_touches_the_duel_score(self):
        outcomes = []
        for _ in range(40):
            self.anna.ok("dungeon")
            outcomes.append((scene := fight_it_out(self.anna))["outcome"])
        best = max(run.count("won") for run in " ".join(outcomes).split("lost"))
        self.world.restart()
        anna = self.anna.resumed()
        card = anna.ok("score")
        self.assertEqual([card["score"], card["duels"], card["dungeon"]], [0, 0, scene["record"]])
        self.assertEqual([card["dungeon"]["won"], card["dungeon"]["best_streak"]], [outcomes.count("won"), best])
        self.assertEqual([game["outcome"] for game in anna.ok("history", count=100)["games"]], outcomes[::-1])
        self.assertEqual([place["score"] for place in anna.ok("ranking", game="dungeon")["ranking"]], [best, 0])
        self.assertEqual([place["score"] for place in anna.ok("ranking")["ranking"]], [0, 0])
        self.assertEqual(anna.ok("dungeon")["record"], scene["record"])

    def test_the_history_scores_a_win_by_the_health_left_and_a_flight_as_nothing(self):
        health = reach(self.anna, "won")["health"]
        self.anna.ok("again"), self.anna.ok("flee")
        self.assertEqual([game["score"] for game in self.anna.ok("history", count=2)["games"]], [0, health])


class LeavingTests(DungeonCase):
    def test_every_way_out_of_a_fight_is_one_loss(self):
        for way in ("flee", "leave", "logout", "quit", "drop"):
            for resumable in (False, True):
                player = self.world.player(f"{way}-{resumable}")
                player.ok("dungeon", resumable=resumable)
                if way != "drop":
                    player.ok(way)
                player.drop()
                if way == "drop" and resumable:
                    self.world.clock.advance(COMEBACK_SECONDS)
                again = self.world.json()
                self.assertIsNone(again.log_in(player.nick)["playing"])
                self.assertEqual((record_of(again), self.world.clock.getDelayedCalls()), (ONE_LOSS, []), player.nick)

    def test_no_way_out_after_a_win_is_a_loss(self):
        for way in ("leave", "logout", "drop"):
            for resumable in (False, True):
                player = self.world.player(f"{way}-{resumable}")
                record = reach(player, "won", resumable=resumable)["record"]
                if way != "drop":
                    player.ok(way)
                player.drop()
                self.world.clock.advance(COMEBACK_SECONDS)
                again = self.world.json()
                self.assertIsNone(again.log_in(player.nick)["playing"])
                self.assertEqual(record_of(again), record)

    def test_a_resumable_game_waits_for_its_player(self):
        self.anna.ok("dungeon", resumable=True)
        scene = self.anna.ok("drink")
        self.anna.drop()
        self.world.clock.advance(COMEBACK_SECONDS - 0.5)
        anna, playing = self.back()
        self.assertEqual((playing, anna.event("dungeon_resumed")["scene"]), ("dungeon", scene))
        self.world.clock.advance(3600)
        self.assertEqual(anna.ok("fight")["round"], 2)

    def test_a_token_takes_the_game_over_from_a_connection_that_looks_alive(self):
        scene = self.anna.ok("dungeon")
        anna, _ = self.back()
        self.anna.drop()
        self.assertEqual((anna.event("dungeon_resumed")["scene"], anna.ok("fight")["round"]), (scene, 1))

    def test_a_stopping_server_costs_no_loss(self):
        self.anna.ok("dungeon")
        self.world.restart()
        self.assertEqual(self.anna.event("match_aborted")["code"], "server_stopping")
        self.assertIsNone(record_of(self.back()[0]))


class SavingTests(DungeonCase):
    def await_disk(self, outcome):
        """Leave anna waiting for the reply to a blow that ended her game so."""
        while True:
            self.anna.ok("dungeon")
            self.world.disk.shut()
            self.anna.send("fight")
            while self.anna.replies():
                self.anna.send("fight")
            if self.world.server.matches.match_of("anna").game.scene.outcome == outcome:
                return
            self.world.disk.open()
            self.anna.replies()

    def test_the_last_move_is_answered_only_once_its_outcome_is_on_disk(self):
        for outcome in ("won", "drawn", "lost"):
            self.await_disk(outcome)
            self.anna.send("score")
            self.assertEqual((self.anna.replies(), self.anna.events()), ([], []))
            self.world.disk.open()
            scene, card = self.anna.replies()
            self.assertEqual((scene["outcome"], scene["record"], self.anna.events()), (outcome, card["dungeon"], []))

    def test_a_new_connection_does_not_hear_it_sooner(self):
        for outcome, again in (("won", None), ("lost", "not_playing")):
            self.await_disk(outcome)
            self.anna.drop()
            self.anna = self.anna.resumed()
            self.assertEqual([self.anna.error("again"), self.anna.error("dungeon")], ["not_playing", "busy"])
            self.assertEqual(self.anna.events(), [])
            self.world.disk.open()
            scene = self.anna.event("dungeon_resumed")["scene"]
            self.assertEqual((scene["outcome"], scene["record"]), (outcome, record_of(self.anna)))
            self.assertEqual(self.anna.ask("again").get("code"), again)
            self.anna.ask("flee")

    def test_an_outcome_that_cannot_be_saved_is_not_told(self):
        def failing(descriptor):
            raise OSError(28, "No space left on device")

        self.anna.ok("dungeon")
        broken = self.patch(os, "fsync", failing)
        self.assertEqual(self.anna.error("flee"), "storage_failed")
        broken.restore()
        self.assertIsNone(record_of(self.anna))
        self.assertEqual(self.anna.ok("dungeon")["record"]["lost"], 0)


class SocketTests(LiveCase):
    async def test_a_game_and_then_a_dropped_connection(self):
        self.serve()
        anna, bob = await self.friends("anna", "bob")
        opening = await anna.ok("dungeon")
        scene = await anna.ok("drink")
        self.assertEqual(scene["health"] - opening["health"], opening["potion"] - scene["potion"])
        while not scene["outcome"]:
            scene = await anna.ok("fight")
        self.assertEqual(scene["record"][scene["outcome"]], 1)
        await anna.ok("dungeon" if scene["outcome"] == "lost" else "again")
        await anna.wire.close()
        await bob.event("presence")
        anna = await self.json()
        await anna.log_in("anna")
        card = await anna.ok("score")
        self.assertEqual((card["dungeon"]["lost"], card["score"]), (scene["record"]["lost"] + 1, 0))
