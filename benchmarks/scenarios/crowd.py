"""A full server: what it costs at rest, and how long a verdict takes, also while something heavy goes on."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.failure import Failure
from benchmarks.load.client import Client
from benchmarks.load.crowd import Crowd
from benchmarks.load.duellist import nick_of
from benchmarks.load.loop import PATIENCE_SECONDS, Loop
from benchmarks.load.people import THINKING_SECONDS, People
from benchmarks.process import Meter
from benchmarks.scenarios.scenario import SERVER_BUSY, Effort, Figures, Measure, Scenario
from benchmarks.targets.quizzle import Quizzle
from benchmarks.targets.quizzle_server import administer, serve, upload, word_list
from benchmarks.targets.quizzle_websocket import QuizzleWebSocket
from benchmarks.targets.seeding import PASSWORD, seeding
from benchmarks.targets.target import Stage
from wq.services.admin.actions import Delete

CONNECTED, DUELLING, ACCOUNTS = 15_000, 5000, 200_000
LOGINS, LIST_WORDS = 500, 50_000

_TEACHER, _LEAVER = "teacher", "leaver"

_IDLE = Measure("idle: server's core busy, %", limit=1)
_RATE, _P50, _P99 = Measure("answers a second"), Measure("latency p50, ms"), Measure("latency p99, ms", limit=5)
_LOGINS, _LIST, _COMPACTION = (
    (Measure(f"{what}: p99, ms", limit=20), Measure(f"{what}: longest, ms"), Measure(f"{what}: lasts, s"))
    for what in (f"{LOGINS} logins", f"a list of {LIST_WORDS:,} words", f"compacting {ACCOUNTS:,} accounts")
)


def _run(effort: Effort) -> Figures:
    connected, logins = effort.sized(CONNECTED), effort.sized(LOGINS)
    words = word_list(effort.sized(LIST_WORDS, 10))
    with TemporaryDirectory(prefix="wq-benchmark-") as name, Loop() as loop, Loop() as side_loop:
        folder = Path(name)
        tokens = _seed(folder, max(effort.sized(ACCOUNTS), connected + logins))
        with serve(folder, Quizzle.ready, {}) as server, _without_collections():
            stage = Quizzle().stage(server, loop, connected, tokens)
            figures = _at_rest(stage, effort.seconds)
            newcomers = {nick_of(connected + number): Client(side_loop, server.port) for number in range(logins)}
            teacher = Client(side_loop, server.port)
            teacher.ask("resume", token=tokens[_TEACHER])
            send_list = partial(upload, server.port_in(QuizzleWebSocket.ready), tokens[_TEACHER], "long", words)
            people = _duelling(stage, effort.sized(DUELLING))
            figures |= _undisturbed(stage, people, effort.seconds)
            figures |= _disturbed(people, _LOGINS, partial(_log_in, newcomers))
            figures |= _disturbed(people, _LIST, partial(_play_new_list, teacher, send_list))
            return figures | _disturbed(people, _COMPACTION, partial(_compact, folder))


def _seed(folder: Path, players: int) -> dict[str, str]:
    with seeding(folder) as seeder:
        seeder.add_players(players)
        seeder.add_account(_TEACHER, teacher=True)
        seeder.add_account(_LEAVER)
        seeder.compact()
    return seeder.tokens


@contextmanager
def _without_collections() -> Iterator[None]:
    """A pause of the load would count as the server's latency."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _at_rest(stage: Stage, seconds: float) -> Figures:
    Crowd(stage.loop, stage.pairs).log_in()
    meter = Meter(stage.server)
    with meter.measuring():
        stage.loop.run_for(seconds)
    return {_IDLE: meter.server_seconds / meter.seconds * 100}


def _duelling(stage: Stage, players: int) -> People:
    crowd = Crowd(stage.loop, stage.pairs[: players // 2])
    crowd.start_duels()
    people = People(crowd)
    people.schedule.run_for(THINKING_SECONDS)
    return people


def _undisturbed(stage: Stage, people: People, seconds: float) -> Figures:
    meter = Meter(stage.server)
    with meter.measuring():
        people.schedule.run_for(0.1)  # The answers that fell due while the meter was read go in a burst.
        start = time.perf_counter()
        people.schedule.run_for(seconds)
        latencies = people.latencies(start, start + seconds)
    figures = {SERVER_BUSY: meter.server_seconds / meter.seconds * 100, _RATE: len(latencies) / seconds}
    return figures | _percentiles(latencies, {_P50: 0.5, _P99: 0.99})


def _disturbed(people: People, measures: Sequence[Measure], disturb: Callable[[], None]) -> Figures:
    """`disturb` runs in a thread, which does little but wait."""
    p99, longest, lasts = measures
    people.schedule.run_for(0.3)
    with ThreadPoolExecutor(1) as thread:
        start, disturbance = time.perf_counter(), thread.submit(disturb)
        while not disturbance.done():
            people.schedule.run_for(0.01)
        end = time.perf_counter()
        disturbance.result()
    return {lasts: end - start} | _percentiles(people.latencies(start, end), {p99: 0.99, longest: 1})


def _percentiles(latencies: Sequence[float], shares: dict[Measure, float]) -> Figures:
    last = len(latencies) - 1
    return {measure: latencies[round(last * share)] * 1e3 for measure, share in shares.items() if latencies}


def _log_in(newcomers: dict[str, Client]) -> None:
    for nick, client in newcomers.items():
        client.send("login", nick=nick, password=PASSWORD)
    for client in newcomers.values():
        client.await_reply("login")


def _play_new_list(teacher: Client, send_list: Callable[[], None]) -> None:
    send_list()
    teacher.ask("practice", list="long")
    teacher.ask("answer", text="word")


def _compact(folder: Path) -> None:
    """Deleting an account forces a compaction, which ends with a new snapshot."""
    snapshot = folder / "data" / "snapshot.json"
    before, deadline = snapshot.stat().st_ino, time.monotonic() + PATIENCE_SECONDS
    administer(folder, Delete(_LEAVER))
    while snapshot.stat().st_ino == before:
        if time.monotonic() > deadline:
            raise Failure("the store did not compact")
        time.sleep(0.02)


CROWD = Scenario(
    "crowd",
    f"{CONNECTED:,} connected, {DUELLING:,} of them duelling with an answer every {THINKING_SECONDS:g} s",
    [_IDLE, _P50, _P99, _RATE, SERVER_BUSY, *_LOGINS, *_LIST, *_COMPACTION],
    {Quizzle.name: _run},
)
