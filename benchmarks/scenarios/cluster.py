"""What an answer and a duel cost a whole cluster, as it grows, and with the two players together or apart."""

import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import SkipTest

from benchmarks.failure import Failure, Skipped
from benchmarks.load.crowd import Crowd
from benchmarks.load.loop import Loop
from benchmarks.machine import on_server_core
from benchmarks.process import Meter, Processes, ServerProcess
from benchmarks.scenarios.duels import WORDS
from benchmarks.scenarios.scenario import Effort, Figures, Measure, Scenario
from benchmarks.targets.quizzle import Friends, Quizzle
from benchmarks.targets.quizzle_server import WQ, environment, serve
from benchmarks.targets.seeding import seed

PLAYERS = 200

_LAYOUTS = {
    (1, False): "1 node",
    (2, False): "2 nodes, together",
    (4, False): "4 nodes, together",
    (2, True): "2 nodes, apart",
    (4, True): "4 nodes, apart",
}
"""By the number of nodes, and whether a pair is on two of them."""

_ANSWER = {layout: Measure(f"CPU an answer, µs: {name}") for layout, name in _LAYOUTS.items()}
_DUEL = {
    layout: Measure(f"CPU a duel, µs: {name}", wish="as with 2 nodes" if layout == (4, True) else "")
    for layout, name in _LAYOUTS.items()
}
_ANSWER_IN_ENGINES = {layout: Measure("  of which the engines", wish="" if layout[1] else "0") for layout in _LAYOUTS}
_DUEL_IN_ENGINES = {layout: Measure("  of which the engines") for layout in _LAYOUTS}


def _run(effort: Effort) -> Figures:
    """Nodes join as they are needed, and each layout has players of its own."""
    pairs, figures = effort.sized(PLAYERS, 8) // 2, Figures()
    with TemporaryDirectory(prefix="wq-benchmark-") as name, _engines() as (engines, urls), ExitStack() as stack:
        tokens = _seed(Path(name), 2 * pairs * len(_LAYOUTS), urls)
        nodes: list[ServerProcess] = []
        for turn, layout in enumerate(sorted(_LAYOUTS)):
            size, is_apart = layout
            while len(nodes) < size:
                (folder := Path(name) / f"node{len(nodes)}").mkdir()
                nodes.append(stack.enter_context(serve(folder, Quizzle.ready, {**urls, "words": WORDS})))
            loop = stack.enter_context(Loop())
            friends = [
                Friends(at, Quizzle(), loop, (nodes[at % size].port, nodes[(at + is_apart) % size].port), tokens)
                for at in range(turn * pairs, (turn + 1) * pairs)
            ]
            figures |= _measure(layout, Crowd(loop, friends), nodes, engines, effort.seconds)
    return figures


@contextmanager
def _engines() -> Iterator[tuple[Processes, dict[str, str]]]:
    """PostgreSQL, with fsync on, and Redis, started as the tests start them."""
    with ExitStack() as stack:
        try:
            support = import_module("tests.support.engines")
            stack.callback((redis := support.Redis()).remove)
            stack.callback((postgres := support.Postgres(fsync=True)).remove)
        except (ModuleNotFoundError, SkipTest) as missing:
            raise Skipped(f"the engines cannot be started: {missing}") from missing
        with on_server_core():
            postgres.start()
            redis.start()
        urls = {"database_url": postgres.url("postgres"), "redis_url": redis.url}
        yield Processes([postgres.process.pid, redis.process.pid]), urls


def _seed(folder: Path, players: int, urls: Mapping[str, str]) -> dict[str, str]:
    tokens = seed(folder, players)
    done = subprocess.run([*WQ, "admin", "migrate"], env=environment(folder, urls), capture_output=True, text=True)
    if done.returncode:
        raise Failure(done.stderr)
    return tokens


def _measure(
    layout: tuple[int, bool], crowd: Crowd, nodes: Sequence[ServerProcess], engines: Processes, seconds: float
) -> Figures:
    """Duels go in step, so that their answers, but for the last, can be metered apart from their starts and ends."""
    everything = Processes([*engines.pids, *(pid for node in nodes for pid in node.pids)])
    crowd.log_in()
    crowd.play_duels(seconds / 6)
    whole, whole_engines, answering, answering_engines = map(Meter, (everything, engines) * 2)
    duels = 0
    while whole.seconds < seconds:
        with whole.measuring(), whole_engines.measuring():
            crowd.start_duels()
            with answering.measuring(), answering_engines.measuring():
                _answer_all_but_the_last(crowd)
            crowd.finish_duels()
        duels += len(crowd.pairs)
    answers = duels * 2 * (WORDS - 1)
    return {
        _ANSWER[layout]: answering.server_seconds / answers * 1e6,
        _ANSWER_IN_ENGINES[layout]: answering_engines.server_seconds / answers * 1e6,
        _DUEL[layout]: whole.server_seconds / duels * 1e6,
        _DUEL_IN_ENGINES[layout]: whole_engines.server_seconds / duels * 1e6,
    }


def _answer_all_but_the_last(crowd: Crowd) -> None:
    for _ in range(WORDS - 1):
        while crowd.waiting:
            crowd.waiting.popleft().answer()
        crowd.await_verdicts()


CLUSTER = Scenario(
    "cluster",
    f"{PLAYERS} players in {WORDS}-word duels; CPU of all nodes, PostgreSQL and Redis",
    [
        *(rows[layout] for layout in _LAYOUTS for rows in (_ANSWER, _ANSWER_IN_ENGINES)),
        *(rows[layout] for layout in _LAYOUTS for rows in (_DUEL, _DUEL_IN_ENGINES)),
    ],
    {Quizzle.name: _run},
)
