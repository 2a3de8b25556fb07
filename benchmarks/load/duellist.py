"""A player who checks all that the server says, whichever server it is."""

from collections.abc import Callable

import msgspec

from benchmarks.failure import Failure
from benchmarks.load.script import GUESSES, Script
from wq.domain.duel import DuelRules

RULES = DuelRules()


class Tally(msgspec.Struct, gc=False):
    nick: str
    points: int
    unanswered: int


class Message(msgspec.Struct, gc=False):
    """The fields that are read, of every kind of message. One with `correct` is a verdict."""

    type: str = ""
    correct: bool | None = None
    word: str | None = None
    words: int = 0
    score: int = 0
    answered: int = 0
    players: tuple[Tally, ...] = ()


class Duellist:
    """Its client sets `write`. Its scenario sets `on_turn`, which is called when there is a word to `answer`."""

    write: Callable[[bytes], None]
    on_turn: Callable[["Duellist"], None]

    def __init__(self, number: int, script: Script) -> None:
        self.nick = nick_of(number)
        self.answers = 0
        self.words_left = 0
        self.is_playing = False
        self.on_last_verdict: Callable[[Duellist], None] = lambda _: None
        self._script, self._guess = script, number
        self._word = ""
        self._expected: bool | None = None
        self._score = self._opponent_answered = self._words = 0

    def answer(self) -> None:
        request, self._expected = self._script[self._word][(self._guess + self.answers) % GUESSES]
        self.write(request)

    def take(self, message: Message) -> bool:
        """False if the message is no part of a duel."""
        if message.correct is not None:
            self._judged(message)
        elif message.type == "progress":
            self._opponent_answered += 1
            if message.answered != self._opponent_answered:
                raise self._wrong(message, f"progress to {self._opponent_answered}")
        elif message.type == "duel_started":
            self._started(message)
        elif message.type == "duel_ended":
            self._ended(message)
        else:
            return False
        return True

    def _started(self, message: Message) -> None:
        if self.is_playing or message.word is None:
            raise self._wrong(message, "one start, with a word")
        self.is_playing = True
        self._word, self._words, self.words_left = message.word, message.words, message.words
        self._score = self._opponent_answered = 0
        self.on_turn(self)

    def _judged(self, verdict: Message) -> None:
        self._score += RULES.points_right if self._expected else -RULES.points_wrong
        if verdict.correct is not self._expected or verdict.score != self._score:
            raise self._wrong(verdict, f"correct={self._expected} for {self._word!r}, and score={self._score}")
        self._expected = None
        self.answers += 1
        self.words_left -= 1
        if verdict.word is not None:
            self._word = verdict.word
            self.on_turn(self)
        else:
            self.on_last_verdict(self)

    def _ended(self, message: Message) -> None:
        is_whole = self.is_playing and not self.words_left and self._opponent_answered == self._words
        if not is_whole or Tally(self.nick, self._score, unanswered=0) not in message.players:
            raise self._wrong(message, f"an end after every word, with {self._score} points")
        self.is_playing = False

    def _wrong(self, message: Message, expected: str) -> Failure:
        return Failure(f"{self.nick} expected {expected}, and got {message}")


def nick_of(number: int) -> str:
    return f"player{number}"
