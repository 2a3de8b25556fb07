"""Exporting and deleting an account."""

import json

from twisted.trial.unittest import SynchronousTestCase

from tests.operations.support import stored
from tests.services.store.files import HISTORY, FilesCase, start
from tests.support.typists import get_ready, pass_time, room_of
from tests.support.world import World, now
from wq.services import privacy
from wq.services.admin.actions import Delete


class PrivacyCase(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.anna, self.bob, self.rossi = self.world.friends("annalisa", "bob", "rossi")
        now(self.world.store.set_teacher("rossi", True))
        self.code = self.rossi.ok("create_class", classroom="3B")["code"]
        for pupil in (self.anna, self.bob):
            pupil.ok("join_class", code=self.code)

    def start(self, game):
        if game == "duel":
            self.world.duel(self.anna, self.bob)
        elif game == "round":
            self.rossi.ok("start_round", classroom="3B")
        elif game == "typing":
            room_of([self.anna, self.bob], "battle")
            get_ready([self.anna, self.bob])
            pass_time(self.world, 5)
        elif game == "bot":
            self.anna.ok("challenge", nick="bot")
        else:
            self.anna.ok(game)

    def play(self, game):
        self.start(game)
        if game in ("duel", "round", "bot", "practice"):
            self.anna.ok("answer", text="her own words")
        if game in ("duel", "round"):
            self.bob.ok("answer", text="his own words")
        while game == "dungeon" and not self.anna.ok("fight")["outcome"]:
            pass
        pass_time(self.world, 120)
        for player in (self.anna, self.bob):
            player.ask("leave")

    def play_everything(self):
        for game in ("duel", "round", "typing", "bot", "dungeon", "practice"):
            self.play(game)

    def assert_nowhere(self, *traces):
        data = stored(self.world.folder).decode()
        self.assertEqual([trace for trace in traces if trace in data], [])

    def games(self, player):
        return [(game["game"], game["others"]) for game in player.ok("history")["games"]]


class Export(PrivacyCase):
    def test_it_has_every_game_and_no_secret_and_nobody_else_s_answers(self):
        self.play_everything()
        data = self.anna.ok("export")["data"]
        games = [game["game"] for game in data["games"]]
        self.assertEqual(games, ["practice", "dungeon", "duel", "typing", "round", "duel"])
        self.assertEqual(
            (data["friends"], data["classes"], data["totals"]["duels"]), (["bob", "rossi"], ["rossi/3B"], 2)
        )
        self.assertTrue(data["practice"])
        text, account = json.dumps(data), now(self.world.store.account("annalisa"))
        self.assertEqual(text.count("her own words"), 3)
        for private in ("his own words", account.password_hash, account.tokens[0].digest):
            self.assertNotIn(private, text)
        self.assertIn(self.code, json.dumps(self.rossi.ok("export")["data"]["teaching"]))

    def test_older_games_come_in_pages(self):
        self.patch(privacy, "GAMES_A_PAGE", 2)
        for _ in range(3):
            self.play("duel")
        pages = [self.anna.ok("export", page=page) for page in (1, 2, 3)]
        self.assertEqual(
            [(len(page["data"]["games"]), page["more"]) for page in pages], [(2, True), (1, False), (0, False)]
        )
        self.assertEqual(self.anna.error("export", page=0), "bad_request")


class Deletion(PrivacyCase):
    def test_it_takes_the_password_and_is_no_way_out_of_a_game(self):
        self.assertEqual(self.anna.error("delete_account", password="wrong"), "bad_credentials")
        self.start("duel")
        self.assertEqual(self.anna.error("delete_account", password="secret"), "busy")

    def test_no_trace_is_left_and_others_keep_their_games(self):
        self.play_everything()
        self.rossi.ok("extra_time", classroom="3B", nick="annalisa", percent=30)
        self.world.player("carla").ok("block", nick="annalisa")
        account, score = now(self.world.store.account("annalisa")), self.bob.ok("score")
        self.anna.ok("delete_account", password="secret")
        self.assertTrue(self.anna.is_closed)
        self.assertEqual(self.bob.event("friend_removed")["nick"], "annalisa")
        self.assert_nowhere("annalisa", "her own words", account.password_hash, account.tokens[0].digest)

        self.world.restart()
        bob, rossi = self.bob.resumed(), self.rossi.resumed()
        self.assertEqual(self.games(bob), [("typing", []), ("round", ["?"]), ("duel", ["?"])])
        self.assertEqual(bob.ok("score"), score)
        self.assertIn("his own words", json.dumps(bob.ok("review")))
        self.assertEqual(bob.error("rematch"), "not_friends")
        self.assertCountEqual([pupil["nick"] for pupil in rossi.ok("results", classroom="3B")["pupils"]], ["?", "bob"])

    def test_a_namesake_inherits_nothing(self):
        self.play_everything()
        self.rossi.ok("remove_pupil", classroom="3B", nick="annalisa")
        self.anna.ok("delete_account", password="secret")
        self.assert_nowhere("annalisa")
        namesake, newcomer = self.world.player("annalisa"), self.world.player("carla")
        self.assertEqual(namesake.ok("export")["data"], newcomer.ok("export")["data"] | {"nick": "annalisa"})
        self.assertEqual(self.world.json().error("resume", token=self.anna.token), "bad_token")
        namesake.ok("join_class", code=self.code)

    def test_a_teacher_s_classes_and_lists_go_too_and_the_pupils_stay(self):
        now(self.world.server.lists.save("rossi", "animals", ("it", "en"), b"cane,dog\n"))
        [slip] = self.rossi.ok("create_pupils", classroom="3B", names="Carla")["accounts"]
        self.play("round")
        self.rossi.ok("delete_account", password="secret")
        self.assert_nowhere("rossi", "animals", "cane")
        self.assertEqual(self.games(self.bob), [("round", ["annalisa"])])
        self.assertEqual(self.bob.error("join_class", code=self.code), "bad_code")
        self.world.json().log_in(slip["nick"], slip["password"])

    def test_the_operator_s_deletion_in_the_middle_of_a_game_costs_the_others_nothing(self):
        for game in ("duel", "round", "typing", "bot", "dungeon", "practice", "quick"):
            self.setUp()
            self.start(game)
            self.anna.ask("answer", text="her own words")
            now(self.world.server.operator.act(Delete("annalisa")))
            pass_time(self.world, 120)
            self.assert_nowhere("annalisa", "her own words")
            self.assertEqual([name for name, _ in self.games(self.bob)], [game] * (game in ("duel", "round", "typing")))
            self.world.player("annalisa").ok("dungeon")


class Erasure(FilesCase):
    def setUp(self):
        super().setUp()
        self.open()
        self.populate()

    def test_after_a_crash_at_any_point_the_store_opens_and_the_deletion_can_be_finished(self):
        crashes = []
        self.disk.before_call = lambda: crashes.append(self.files())
        now(self.store.delete_account("anna"))
        self.disk.before_call = lambda: None
        self.assertTrue(any("erasure.json" in files for files in crashes))
        for files in crashes:
            self.restore(files)
            self.assertIn(self.successResultOf(start(self.open().delete_account("anna"))), ("ok", "unknown_user"))
            now(self.store.create_account("carla", "hash"))
            self.assertEqual(len(now(self.store.history("bob", 10))), 2)
            self.assertNotIn(b"anna", stored(self.path))

    def test_a_deletion_that_the_disk_refuses_can_be_run_again(self):
        self.disk.failing = {("fsync", HISTORY)}
        self.assertEqual(self.successResultOf(start(self.store.delete_account("anna"))), "storage_failed")
        self.disk.failing = set()
        now(self.store.delete_account("anna"))
        self.assertNotIn(b"anna", stored(self.path))
        self.assert_survives_restart()
