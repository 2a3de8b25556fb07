"""All commands, events and results, gathered from the modules that declare them."""

from wq.domain import commands, events, table
from wq.domain.dungeon import messages as dungeon
from wq.domain.practice import messages as practice
from wq.domain.results import DuelResult, Result
from wq.domain.school import messages as school
from wq.domain.school.result import RoundResult
from wq.domain.table import Row
from wq.domain.typechallenge import messages as typechallenge

_MODULES = [module.__name__ for module in (commands, events, typechallenge, dungeon, practice, school)]
GROUPS = ("account", "friends", "duel", "typing", "dungeon", "learning", "teaching", "results", "general")

TABLE: tuple[Row, ...] = tuple(
    sorted(table.ROWS, key=lambda row: (GROUPS.index(row.group), _MODULES.index(row.command.__module__)))
)
BY_NAME: dict[str, Row] = {name: row for row in TABLE for name in (row.name, *row.aliases)}
EVENTS: dict[str, type[events.Event]] = {
    kind.name: kind for kind in sorted(events.KINDS, key=lambda kind: _MODULES.index(kind.__module__))
}
RESULT_TYPES: dict[str, type[Result]] = {
    kind.game: kind
    for kind in (DuelResult, typechallenge.TypingResult, dungeon.DungeonResult, practice.PracticeResult, RoundResult)
}
DUEL_GAMES = (DuelResult.game, RoundResult.game)
