"""A data folder as a running server left it, which every later version must open. Never make it anew.

Its snapshot and its journals each have the outcome of every kind of change and game, and it has every kind of
document. `seen.jsonl` has tokens, class codes, and what that server replied to some requests.
"""

import json
import shutil
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.faults.audit import assert_sound
from tests.support.world import World, now

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"
FACTS, *EXCHANGES = map(json.loads, (FORMAT_1 / "seen.jsonl").read_bytes().splitlines())
ERAS = "12"
"""Nicks that end in 1 are in the snapshot, and those that end in 2 only in the journals."""


def as_far_as(old, new):
    """`new` without the fields that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: as_far_as(old[name], new[name]) for name in old.keys() & new.keys()}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


class FormatOneTests(SynchronousTestCase):
    def setUp(self):
        self.world = world = World(self)
        world.stop()
        shutil.rmtree(world.folder)
        shutil.copytree(FORMAT_1 / "data", world.folder)
        world.clock.rightNow = FACTS["made"]
        world.restart()

    def resumed(self, nick):
        peer = self.world.json()
        peer.ok("resume", token=FACTS["tokens"][nick])
        return peer

    def test_players_see_what_they_saw_also_after_a_restart(self):
        for _ in range(2):
            for exchange in EXCHANGES:
                reply = self.resumed(exchange["nick"]).ok(**exchange["request"])
                self.assertEqual(as_far_as(exchange["reply"], reply), exchange["reply"])
            self.world.player(f"new{now(self.world.store.count_accounts())}")
            self.world.restart()

    def test_every_kind_of_game_adds_up(self):
        for era in ERAS:
            games = [*assert_sound(self.world.store, f"anna{era}"), *assert_sound(self.world.store, f"Niccolò{era}")]
            self.assertEqual({game.game for game in games}, {"duel", "typing", "dungeon", "practice", "round"})

    def test_passwords_bans_removed_scores_and_deletions_hold(self):
        for era in ERAS:
            self.world.json().log_in(f"anna{era}", "nuova è")
            self.assertEqual(self.world.json().error("login", nick=f"carla{era}", password="secret"), "banned")
            self.assertEqual(now(self.world.store.account(f"carla{era}")).totals.duels, 0)
            self.assertIsNone(now(self.world.store.account(f"leaver{era}")))

    def test_classes_and_their_word_lists_work(self):
        for era, code, words in zip(ERAS, FACTS["class_codes"], ["cane gatto topo", "mucca oca lupo"], strict=True):
            pupil = self.world.player(f"pupil{era}")
            pupil.ok("join_class", code=code)
            pupil.ok("challenge", nick="bot", list="pets")
            self.assertIn(pupil.event("duel_started")["word"], words.split())
            self.assertEqual(now(self.world.store.account(f"maria.rossi{era}")).created_by, f"teacher{era}")

    def test_cached_translations_are_kept(self):
        kept = now(self.world.store.translations(["rete", "casa"]))
        self.assertEqual(kept, {"rete": ("thing",), "casa": ("thing",)})
