"""TypeChallenge players who type at a human pace."""

import time
from collections import deque

import msgspec

from benchmarks.failure import Failure
from benchmarks.load.lines import Lines
from benchmarks.load.loop import Loop
from benchmarks.load.schedule import Schedule
from wq.domain.typechallenge import pace


class _Message(msgspec.Struct, gc=False):
    type: str
    room: int = 0
    word: str = ""
    word_id: int | None = None
    hit: bool | None = None
    score: int = 0
    lives: int = 0


_decode = msgspec.json.Decoder(_Message).decode


class Typist:
    """Types its oldest word, checks its score, and is ready again after each round. `bytes` counts both ways."""

    def __init__(self, loop: Loop, schedule: Schedule, port: int, token: str, wpm: float) -> None:
        self.room = self.hits = self.bytes = 0
        self._schedule, self._wpm = schedule, wpm
        self._words: dict[int | None, str] = {}
        self._typed: deque[str] = deque()
        self._score = 0
        self._is_busy = self.is_greeted = False
        self._lines = Lines(loop, port, lambda: self._greeted(token), self._receive)

    def send(self, cmd: str, **arguments: object) -> None:
        request = Lines.frame(msgspec.json.encode({"cmd": cmd, **arguments}))
        self.bytes += len(request)
        self._lines.write(request)

    def _greeted(self, token: str) -> None:
        self.is_greeted = True
        self.send("resume", token=token)

    def _receive(self, line: bytes) -> None:
        self.bytes += len(line) + 1
        message = _decode(line)
        match message.type:
            case "typing_word":
                self._words[message.word_id] = message.word
                self._begin_word()
            case "ok" if message.hit is not None:
                self._judged(message)
            case "ok":
                self.room = message.room or self.room
            case "typing_missed" if message.lives:
                self._words.pop(message.word_id, None)
            case "typing_missed":
                self._words.clear()
            case "typing_clock":
                self.send("clock", at=time.time() * 1000)
            case "typing_ended":
                self._words.clear()
                self._score = 0
                self.send("ready")
            case "error" if self._typed and b'"not_playing"' in line:  # The word crossed the end of the round.
                self._typed.popleft()
            case "error" | "typing_left" | "match_aborted":
                raise Failure(f"a typist got {line.decode()}")

    def _judged(self, verdict: _Message) -> None:
        word = self._typed.popleft()
        self.hits += bool(verdict.hit)
        self._score += len(word) if verdict.hit else 0
        if verdict.score != self._score:
            raise Failure(f"a typist expected a score of {self._score}, and got {verdict}")

    def _begin_word(self) -> None:
        if self._words and not self._is_busy:
            self._is_busy = True
            entry = next(iter(self._words.items()))
            self._schedule.after(pace.typing_seconds(pace.keys(entry[1]), self._wpm), lambda: self._end_word(*entry))

    def _end_word(self, word_id: int | None, word: str) -> None:
        if self._words.get(word_id) == word:
            self._typed.append(self._words.pop(word_id))
            self.send("type", text=word, at=round(time.time() * 1000), errors=0)
        self._is_busy = False
        self._begin_word()
