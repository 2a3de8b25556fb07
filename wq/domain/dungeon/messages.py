"""The dungeon's commands, replies and result."""

from typing import ClassVar, Literal

from attrs import define, evolve

from wq.domain.events import Event, event
from wq.domain.replies import Reply
from wq.domain.results import DungeonRecord, Recap, Result, Totals
from wq.domain.table import Command, ForPrograms, Move, command
from wq.domain.terms import Outcome

Monster = Literal["goblin", "troll", "skeleton", "spider", "ogre", "dragon"]
Story = Literal["entered", "missed", "struck", "wounded", "traded", "drank", "fled", "slew", "fell", "both_fell"]


@define
class Scene(Reply):
    """`monster` is its health. `taken`, `dealt` and `drunk` are this round's; `record` includes a game just ended."""

    health: int
    potion: int
    monster: int
    outcome: Outcome | None
    round: int
    species: Monster
    story: Story
    taken: int
    dealt: int
    drunk: int
    top_health: int
    top_potion: int
    top_monster: int
    record: DungeonRecord


@event("dungeon_resumed")
class DungeonResumed(Event):
    """You are back in your dungeon."""

    scene: Scene


@command("dungeon", "sotterraneo", group="dungeon")
class EnterDungeon(Command[Scene]):
    """With `resumable`, a lost connection is a loss only after 15 s, for a client that reconnects by itself."""

    resumable: ForPrograms[bool] = False


@command("fight", "1", "combatti", group="dungeon")
class Fight(Move[Scene]):
    pass


@command("drink", "2", "bevi", group="dungeon")
class Drink(Move[Scene]):
    pass


@command("flee", "3", "fuggi", group="dungeon")
class Flee(Move[Scene]):
    pass


@command("again", "ancora", group="dungeon")
class Again(Move[Scene]):
    commits = True


@define
class DungeonResult(Result):
    game: ClassVar[str] = "dungeon"

    nick: str
    outcome: Outcome
    rounds: int
    health: int

    def nicks(self) -> list[str]:
        return [self.nick]

    def credit(self, nick: str, totals: Totals) -> Totals:
        return evolve(totals, dungeon=(totals.dungeon or DungeonRecord()).after(self.outcome))

    def recap(self, nick: str) -> Recap:
        return Recap(self.game, self.ended, self.outcome, self.health if self.outcome == "won" else 0, [])
