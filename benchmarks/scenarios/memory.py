"""How much the server's resident memory grows for each further player."""

from benchmarks.load.crowd import Crowd
from benchmarks.scenarios.scenario import Aim, Effort, Figures, Measure, Scenario, on_every_target
from benchmarks.targets.target import Target, staged

PLAYERS = 5000
WORDS = 8

_EARLY_PLAYERS = 2000
"""They come before the first reading, and fill the room that the start left free in the heap."""

_IN_LOBBY = Measure("KiB a player, logged in")
_IN_DUEL = Measure("KiB a player, in a duel", {"wq": Aim(4, 8), "wq-ws": Aim(1, 1.5)})


def _run(target: Target, effort: Effort) -> Figures:
    early_players, players = effort.sized(_EARLY_PLAYERS), effort.sized(PLAYERS)
    with staged(target, early_players + players, WORDS) as stage:
        early = Crowd(stage.loop, stage.pairs[: early_players // 2])
        early.log_in()
        early.start_duels()
        before = stage.server.resident_bytes()

        def growth() -> float:
            return (stage.server.resident_bytes() - before) / 1024 / players

        crowd = Crowd(stage.loop, stage.pairs[early_players // 2 :])
        crowd.log_in()
        figures = {_IN_LOBBY: growth()} if target.has_lobby else {}
        crowd.start_duels()
        stage.loop.run_for(effort.seconds)
        return figures | {_IN_DUEL: growth()}


MEMORY = Scenario("memory", f"{PLAYERS:,} more players connect", [_IN_DUEL, _IN_LOBBY], on_every_target(_run))
