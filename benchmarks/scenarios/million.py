"""A very large store: the start, the memory, and whether a duel costs more than on an empty one."""

import gc
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import msgspec

from benchmarks.load.duellist import nick_of
from benchmarks.load.loop import Loop
from benchmarks.process import Meter
from benchmarks.scenarios.duels import PLAYERS, WORDS, warmed_up
from benchmarks.scenarios.scenario import Effort, Figures, Measure, Scenario
from benchmarks.scenarios.start import timed_start
from benchmarks.targets.quizzle import Quizzle
from benchmarks.targets.quizzle_server import serve
from benchmarks.targets.seeding import seeding
from benchmarks.targets.target import Stage, staged
from wq.services.store.snapshot import FORMAT

SIZE = 1_000_000

_READY = Measure("launch to the first reply, s", limit=10)
_RESIDENT = Measure("resident memory, GiB", limit=1.5)
_COST, _EMPTY_COST = Measure("CPU a duel, µs"), Measure("CPU a duel on an empty store, µs")
_RATIO = Measure("the one by the other", wish="1")
_GROWTH = Measure("growth of memory a duel played, bytes", wish="0")


class _Seeded(msgspec.Struct):
    """Written last, so that a seeding which was cut short is done again."""

    stamp: str
    tokens: dict[str, str]


def _run(effort: Effort) -> Figures:
    size, target = effort.sized(SIZE), Quizzle()
    players = min(PLAYERS, effort.sized(PLAYERS))
    cache, tokens = _cached_store(size)
    with staged(target, players, WORDS) as stage:
        empty_cost = _play(stage, effort.seconds)[_COST]
    with TemporaryDirectory(prefix="wq-benchmark-") as name, Loop() as loop:
        shutil.copytree(cache / "data", Path(name) / "data")
        _flush(Path(name) / "data")
        with timed_start(loop, serve(Path(name), target.ready, {"words": WORDS})) as (server, seconds):
            figures = {_READY: seconds, _RESIDENT: server.resident_bytes() / 2**30}
            figures |= _play(target.stage(server, loop, players, tokens), effort.seconds)
    return figures | {_EMPTY_COST: empty_cost, _RATIO: figures[_COST] / empty_cost}


def _play(stage: Stage, seconds: float) -> Figures:
    crowd, meter = warmed_up(stage), Meter(stage.server)
    before = stage.server.resident_bytes()
    with meter.measuring():
        duels = crowd.play_duels(seconds)
    return {_COST: meter.server_seconds / duels * 1e6, _GROWTH: (stage.server.resident_bytes() - before) / duels}


def _flush(folder: Path) -> None:
    """Or the server's first fsync would pay for the copy."""
    for path in filter(Path.is_file, folder.iterdir()):
        with path.open("rb") as file:
            os.fsync(file.fileno())


def _cached_store(size: int) -> tuple[Path, dict[str, str]]:
    """Made anew each month or so, before its tokens expire."""
    cache = Path(gettempdir()) / f"wq-benchmark-store-{os.getuid()}-{size}"
    note, stamp = cache / "seeded.json", f"{FORMAT} {date.today().toordinal() // 28}"
    if not note.exists() or msgspec.json.decode(note.read_bytes(), type=_Seeded).stamp != stamp:
        print(f"seeding {cache}", file=sys.stderr)
        shutil.rmtree(cache, ignore_errors=True)
        cache.mkdir(mode=0o700)
        with ProcessPoolExecutor(1) as child:  # Whose memory is given back.
            note.write_bytes(msgspec.json.encode(_Seeded(stamp, child.submit(_seed, cache, size).result())))
    return cache, msgspec.json.decode(note.read_bytes(), type=_Seeded).tokens


def _seed(folder: Path, size: int) -> dict[str, str]:
    """The last tenth of the duels stays in the journal, as on a server that is between two compactions."""
    gc.disable()
    compacted = size * 9 // 10
    with seeding(folder) as seeder:
        seeder.add_players(size)
        seeder.add_duels((nick_of(number), nick_of(number ^ 1)) for number in range(compacted))
        seeder.compact()
        seeder.add_duels((nick_of(number), nick_of(number ^ 1)) for number in range(compacted, size))
    return {nick: seeder.tokens[nick] for nick in map(nick_of, range(min(size, PLAYERS)))}


MILLION = Scenario(
    "million",
    f"{SIZE:,} accounts and as many stored duels, then the load of duels",
    [_READY, _RESIDENT, _COST, _EMPTY_COST, _RATIO, _GROWTH],
    {Quizzle.name: _run},
)
