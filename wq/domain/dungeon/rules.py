"""The rules of Dungeon Adventures."""

from collections.abc import Callable
from random import Random
from typing import get_args

from attrs import evolve

from wq.domain.dungeon.messages import Again, Drink, DungeonResult, DungeonResumed, Fight, Flee, Monster, Scene, Story
from wq.domain.game import Game, Mail
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.domain.results import DungeonRecord
from wq.domain.table import Move
from wq.domain.terms import Outcome

HEALTH = (20, 100)
POTION = (10, 50)
COMEBACK_SECONDS = 15.0


class Dungeon(Game):
    """After a win or a draw the player stays for `again`, and after a loss does not.

    While an outcome is being saved the player is held, so that a new connection can neither see it nor play on.
    """

    name = "dungeon"

    def __init__(
        self, nick: str, record: DungeonRecord, resumable: bool, random: Random, new_id: Callable[[], str]
    ) -> None:
        self.players = (nick,)
        self._nick, self._resumable, self._random, self._new_id = nick, resumable, random, new_id
        self._is_saving = self._has_left = self._awaits_scene = False
        self.scene = self._opening(record)

    def holds(self, nick: str) -> bool:
        return self.scene.outcome is None or self._is_saving

    def play(self, nick: str, move: Move[Reply], now: float) -> tuple[Reply, Mail]:
        match move, self.scene.outcome:
            case Fight(), None:
                self._fight(now)
            case Drink(), None:
                self._drink()
            case Flee(), None:
                self._flee(now)
            case Again(), "won" | "drawn" if not self._is_saving:
                self.scene = self._opening(self.scene.record)
            case Again(), None:
                raise Refusal("busy", "you")
            case _:
                raise Refusal("not_playing")
        return self.scene, ()

    def leave(self, nick: str, now: float) -> Mail:
        if self.scene.outcome is None:
            self._flee(now)
        self.deadline, self._has_left, self._awaits_scene = None, True, False
        return self._settle()

    def disconnect(self, nick: str, now: float) -> Mail:
        if not self._resumable:
            return self.leave(nick, now)
        self.deadline = now + COMEBACK_SECONDS
        return ()

    def expire(self, now: float) -> Mail:
        return self.leave(self._nick, now)

    def reconnect(self, nick: str, now: float) -> Mail:
        self.deadline, self._has_left, self._awaits_scene = None, False, True
        return self._settle()

    def announce(self, now: float) -> Mail:
        """The connection that made the last move learns the outcome from its reply."""
        self._is_saving = False
        return self._settle()

    def _settle(self) -> Mail:
        """Do what has to wait for the disk: let the player go, and show a new connection the scene."""
        if self._is_saving:
            return ()
        if self._has_left or self.scene.outcome == "lost":
            self.players = ()
        was_awaited, self._awaits_scene = self._awaits_scene, False
        return [(self._nick, DungeonResumed(self.scene))] if was_awaited else ()

    def _opening(self, record: DungeonRecord) -> Scene:
        health, potion, monster = (self._random.randint(*bounds) for bounds in (HEALTH, POTION, HEALTH))
        species = self._random.choice(get_args(Monster))
        return Scene(health, potion, monster, None, 0, species, "entered", 0, 0, 0, health, potion, monster, record)

    def _fight(self, now: float) -> None:
        taken, dealt = self._random.randint(0, self.scene.health), self._random.randint(0, self.scene.monster)
        story: Story = ("traded" if dealt else "wounded") if taken else ("struck" if dealt else "missed")
        self._next_round(story, taken=taken, dealt=dealt)
        match self.scene.health, self.scene.monster:
            case 0, 0:
                self._end("drawn", "both_fell", now)
            case 0, _:
                self._end("lost", "fell", now)
            case _, 0:
                self._end("won", "slew", now)

    def _drink(self) -> None:
        if not self.scene.potion:
            raise Refusal("no_potion")
        self._next_round("drank", drunk=self._random.randint(1, self.scene.potion))

    def _flee(self, now: float) -> None:
        self._next_round("fled")
        self._end("lost", "fled", now)

    def _next_round(self, story: Story, taken: int = 0, dealt: int = 0, drunk: int = 0) -> None:
        scene = self.scene
        health = scene.health - taken + drunk
        self.scene = evolve(
            scene,
            health=health,
            potion=scene.potion - drunk,
            monster=scene.monster - dealt,
            round=scene.round + 1,
            story=story,
            taken=taken,
            dealt=dealt,
            drunk=drunk,
            top_health=max(scene.top_health, health),
        )

    def _end(self, outcome: Outcome, story: Story, now: float) -> None:
        scene = self.scene = evolve(self.scene, outcome=outcome, story=story, record=self.scene.record.after(outcome))
        self.result = DungeonResult(self._new_id(), now, self._nick, outcome, scene.round, scene.health)
        self._is_saving = True
