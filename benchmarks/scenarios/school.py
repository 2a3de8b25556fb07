"""How long a teacher waits: for a long list to be taken in, a large round to start, and its export."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import xlsxwriter

from benchmarks.failure import Failure
from benchmarks.load.lines import Lines
from benchmarks.load.loop import Loop
from benchmarks.process import Meter, ServerProcess
from benchmarks.scenarios.scenario import Effort, Figures, Measure, Scenario
from benchmarks.targets.quizzle import Quizzle
from benchmarks.targets.quizzle_server import fetch, serve
from benchmarks.targets.seeding import seed
from wq.services.store.changes import MembershipSet, TeacherSet
from wq.services.store.folder import DataFolder

PUPILS = 200
WORDS = 50_000

_CSV, _XLSX, _EXPORT = "uploading CSV", "uploading xlsx", "exporting xlsx"
_LIST_OF_START = {
    "until every pupil has a word of the shipped dictionary": None,
    "the same on the long list, not yet in memory": "long",
    "the same on the long list again": "long",
}
_LIMITS_MS = {_CSV: 2000, _XLSX: 2000} | dict.fromkeys(_LIST_OF_START, 1000)
_MEASURES = {
    step: (Measure(f"{step}, ms", limit=_LIMITS_MS.get(step)), Measure("  server CPU, ms"))
    for step in (_CSV, _XLSX, *_LIST_OF_START, _EXPORT)
}

_TARGET = Quizzle()
_ROWS = [(f"parola{number}", f"word{number}", f"other word{number}") for number in range(WORDS)]


class _Room:
    """Everyone's connection, the teacher's first. It counts the messages of each type."""

    def __init__(self, loop: Loop, port: int, tokens: list[str]) -> None:
        self._loop = loop
        self._seen: Counter[str] = Counter()
        self._lines = [Lines(loop, port, lambda: None, self._receive) for _ in tokens]
        for line, token in zip(self._lines, tokens, strict=True):
            line.write(_TARGET.request("resume", token=token))
        self._await("ok", len(tokens))

    def teach(self, command: str, awaited: str, count: int, **arguments: object) -> None:
        self._seen.clear()
        self._lines[0].write(_TARGET.request(command, **arguments))
        self._await(awaited, count)

    def _await(self, kind: str, count: int) -> None:
        self._loop.wait(kind, lambda: self._seen[kind] == count)

    def _receive(self, data: bytes) -> None:
        kind = msgspec.json.decode(data)["type"]
        if kind == "error":
            raise Failure(f"the server said {data.decode()}")
        self._seen[kind] += 1


def _enrol(folder: Path) -> list[str]:
    tokens = seed(folder, 1 + PUPILS)
    teacher, *pupils = tokens
    with closing(DataFolder(folder / "data")) as data:
        data.commit([TeacherSet(teacher, True), *(MembershipSet(nick, f"{teacher}/3A", True) for nick in pupils)])
    return list(tokens.values())


def _files() -> dict[str, bytes]:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(_ROWS):
            sheet.write_row(number, 0, row)
    return {_CSV: "\r\n".join(map(";".join, _ROWS)).encode(), _XLSX: file.getvalue()}


@contextmanager
def _timing(server: ServerProcess, figures: Figures, step: str) -> Iterator[None]:
    meter, (wait, cpu) = Meter(server), _MEASURES[step]
    with meter.measuring():
        yield
    figures[wait], figures[cpu] = meter.seconds * 1000, meter.server_seconds * 1000


def _run(effort: Effort) -> Figures:
    """Each step is taken once, whatever the `effort`."""
    figures: Figures = {}
    with TemporaryDirectory(prefix="wq-benchmark-") as name, Loop() as loop:
        folder = Path(name)
        tokens = _enrol(folder)
        with serve(folder, _TARGET.ready, {}) as server:
            [http_port] = map(int, re.findall(r"Browser: +\S+:(\d+)/", (folder / "server.log").read_text()))
            room = _Room(loop, server.port, tokens)
            room.teach("create_class", "ok", 1, classroom="3A")
            for step, file in _files().items():
                with _timing(server, figures, step):
                    understood = fetch(http_port, "POST", "/lists?name=long", tokens[0], file)
                if msgspec.json.decode(understood)["words"] != WORDS:
                    raise Failure(f"the list was understood as {understood!r}")
            for step, words in _LIST_OF_START.items():
                with _timing(server, figures, step):
                    room.teach("start_round", "duel_started", PUPILS, classroom="3A", list=words)
                room.teach("end_round", "duel_ended", PUPILS)
            with _timing(server, figures, _EXPORT):
                fetch(http_port, "GET", "/results.xlsx?classroom=3A", tokens[0])
    return figures


SCHOOL = Scenario(
    "school",
    f"a list of {WORDS:,} words, and a class of {PUPILS}",
    [measure for pair in _MEASURES.values() for measure in pair],
    {_TARGET.name: _run},
)
