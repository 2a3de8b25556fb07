from itertools import count
from random import Random

from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from wq.domain.commands import Answer
from wq.domain.dungeon.messages import Again, Drink, Fight, Flee
from wq.domain.dungeon.rules import Dungeon
from wq.domain.refusal import Refusal
from wq.domain.results import DungeonRecord, Totals

SEEDS = st.integers(0, 2**32)
LEVELS = st.integers(1, 6)
OUTCOMES = st.lists(st.sampled_from(["won", "drawn", "lost"]))


def dungeon(random, **levels):
    game = Dungeon("anna", DungeonRecord(), False, random, map(str, count()).__next__)
    game.scene = evolve(game.scene, **levels)
    return game


def play(game, move):
    return game.play("anna", move, 0)[0]


def saved(game):
    """As the runner does it."""
    result, game.result = game.result, None
    game.announce(0)
    return result


class RangeTests(SynchronousTestCase):
    def test_an_opening_takes_every_value_of_its_ranges_and_no_other(self):
        random = Random(0)
        scenes = [dungeon(random).scene for _ in range(2000)]
        self.assertEqual({scene.health for scene in scenes}, set(range(20, 101)))
        self.assertEqual({scene.monster for scene in scenes}, set(range(20, 101)))
        self.assertEqual({scene.potion for scene in scenes}, set(range(10, 51)))

    @given(SEEDS, st.integers(1, 3), st.integers(1, 3))
    def test_a_fight_costs_each_side_anything_from_nothing_to_all(self, seed, health, monster):
        random = Random(seed)
        scenes = [play(dungeon(random, health=health, monster=monster), Fight()) for _ in range(300)]
        self.assertEqual(
            {(scene.health, scene.monster) for scene in scenes},
            {(own, other) for own in range(health + 1) for other in range(monster + 1)},
        )

    @given(SEEDS, LEVELS)
    def test_a_drink_turns_anything_from_a_drop_to_all_into_health_without_a_cap(self, seed, potion):
        random = Random(seed)
        scenes = [play(dungeon(random, health=100, potion=potion, monster=9), Drink()) for _ in range(100)]
        self.assertEqual(
            {(scene.health, scene.potion, scene.monster) for scene in scenes},
            {(100 + drunk, potion - drunk, 9) for drunk in range(1, potion + 1)},
        )


class GameTests(SynchronousTestCase):
    def ended(self, outcome):
        random = Random(0)
        while play(game := dungeon(random, health=1, monster=1), Fight()).outcome != outcome:
            pass
        saved(game)
        return game

    def refused(self, game, move):
        before = game.scene
        code = self.assertRaises(Refusal, play, game, move).code
        self.assertEqual((game.scene, game.result), (before, None))
        return code

    @given(SEEDS, st.lists(st.booleans()))
    def test_every_round_adds_up_and_the_game_ends_at_the_first_zero(self, seed, thirst):
        game, wishes = dungeon(Random(seed)), iter(thirst)
        while (before := game.scene).outcome is None:
            self.assertIsNone(game.result)
            scene = play(game, Drink() if next(wishes, False) and before.potion else Fight())
            self.assertEqual(
                (scene.health, scene.potion, scene.monster, scene.round),
                (
                    before.health - scene.taken + scene.drunk,
                    before.potion - scene.drunk,
                    before.monster - scene.dealt,
                    before.round + 1,
                ),
            )
            self.assertTrue(0 <= scene.health <= scene.top_health and min(scene.monster, scene.potion) >= 0)
            outcomes = {(True, True): None, (True, False): "won", (False, False): "drawn", (False, True): "lost"}
            self.assertEqual(scene.outcome, outcomes[scene.health > 0, scene.monster > 0])
        self.assertEqual((game.result.outcome, game.result.rounds), (before.outcome, before.round))

    def test_the_story_says_who_was_hit(self):
        random = Random(0)
        scenes = [play(dungeon(random, health=2, monster=2), Fight()) for _ in range(200)]
        self.assertEqual(
            {(scene.taken, scene.dealt, scene.story) for scene in scenes},
            {
                *((0, 0, "missed"), (0, 1, "struck"), (0, 2, "slew")),
                *((1, 0, "wounded"), (1, 1, "traded"), (1, 2, "slew")),
                *((2, 0, "fell"), (2, 1, "fell"), (2, 2, "both_fell")),
            },
        )

    def test_a_refused_move_changes_nothing(self):
        game = dungeon(Random(0), potion=0)
        codes = [self.refused(game, move) for move in (Drink(), Again(), Answer("bottle"))]
        self.assertEqual(codes, ["no_potion", "busy", "not_playing"])

    def test_after_a_win_or_a_draw_only_again_goes_on(self):
        for outcome in ("won", "drawn"):
            game = self.ended(outcome)
            self.assertEqual({self.refused(game, move) for move in (Fight(), Drink(), Flee())}, {"not_playing"})
            scene = play(game, Again())
            self.assertEqual((scene.outcome, scene.round, getattr(scene.record, outcome)), (None, 0, 1))
            play(game, Flee())
            self.assertEqual(saved(game).id, "1")

    def test_a_loser_is_out(self):
        game = self.ended("lost")
        self.assertEqual((game.players, self.refused(game, Again())), ((), "not_playing"))


class RecordTests(SynchronousTestCase):
    @given(OUTCOMES)
    def test_a_streak_counts_the_wins_between_losses(self, outcomes):
        record = DungeonRecord()
        for outcome in outcomes:
            record = record.after(outcome)
        streaks = [run.count("won") for run in " ".join(outcomes).split("lost")]
        self.assertEqual(
            record, DungeonRecord(*map(outcomes.count, ("won", "drawn", "lost")), streaks[-1], max(streaks))
        )

    def test_a_result_changes_no_other_total(self):
        game, totals = dungeon(Random(0)), Totals(score=7, duels=3, duels_won=2)
        play(game, Flee())
        self.assertEqual(game.result.credit("anna", totals), evolve(totals, dungeon=DungeonRecord(lost=1)))
