"""All commands, events and results, gathered from the modules that declare them."""

from wq.domain import commands, events, table
from wq.domain.dungeon import messages as dungeon
from wq.domain.results import DuelResult, Result
from wq.domain.table import Row
from wq.domain.typechallenge import messages as typechallenge

DECLARED_IN = (commands, typechallenge, dungeon)
GROUPS = ("account", "friends", "duel", "typing", "dungeon", "results", "general")

TABLE: tuple[Row, ...] = tuple(sorted(table.ROWS, key=lambda row: GROUPS.index(row.group)))
BY_NAME: dict[str, Row] = {name: row for row in TABLE for name in (row.name, *row.aliases)}
EVENTS: dict[str, type[events.Event]] = {kind.name: kind for kind in events.KINDS}
RESULT_TYPES: dict[str, type[Result]] = {
    kind.game: kind for kind in (DuelResult, typechallenge.TypingResult, dungeon.DungeonResult)
}
