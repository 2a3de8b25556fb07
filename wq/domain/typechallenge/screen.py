"""The words in front of one typist, or of a team that shares them."""

import math
from collections import deque
from collections.abc import Iterator

from attrs import define

from wq.domain.events import Event
from wq.domain.typechallenge import pace
from wq.domain.typechallenge.messages import LIVES, TypingMissed, TypingWord
from wq.domain.typechallenge.typist import Typist
from wq.domain.typechallenge.words import typed_key

_REMEMBERED_WORDS = 4


@define(eq=False)
class Claim:
    """Who typed a word, and at what time by their own clock as far as it is believed."""

    typist: Typist
    typed: float
    effort: float


@define(eq=False)
class Word:
    id: int
    text: str
    key: str
    shown: float
    expires: float
    sender: str | None
    claim: Claim | None = None

    def event(self, now: float) -> TypingWord:
        return TypingWord(self.id, self.text, round((self.expires - now) * 1000), self.sender)


class Screen:
    """Events for its typists are appended to `mail`."""

    def __init__(
        self, typists: list[Typist], supply: Iterator[str], start: float, mail: list[tuple[str, Event]]
    ) -> None:
        self.typists = typists
        self.words: list[Word] = []
        self.lives = LIVES
        self.out_at = math.inf
        self._supply, self._start, self._mail = supply, start, mail
        self._last_id = 0
        self._next_word = self._earliest_next = start
        self._gone: deque[Word] = deque(maxlen=_REMEMBERED_WORDS * len(typists))
        self._hands = len(typists)

    def due(self) -> float:
        """A typist with nothing to type gets the next word early."""
        if not self.lives:
            return math.inf
        due = self._earliest_next if len(self.words) < self._hands else max(self._next_word, self._earliest_next)
        return min([due, *(word.expires for word in self.words)])

    def step(self, due: float, now: float) -> None:
        """Do the one thing that was `due`."""
        missed = next((word for word in self.words if word.expires <= due), None)
        if missed is None:
            self._deal(now)
            return
        self.remove(missed)
        self.lives -= 1
        self.tell(TypingMissed(missed.id, missed.text, self.lives))
        if not self.lives:
            self._knock_out(due)

    def add(self, text: str, now: float, sender: str | None = None) -> None:
        self._last_id += 1
        word = Word(self._last_id, text, typed_key(text), now, now + pace.display_seconds(now - self._start), sender)
        self.words.append(word)
        self._earliest_next = max(self._earliest_next, now) + pace.SHORTEST_GAP_SECONDS / self._hands
        self.tell(word.event(now))

    def find(self, key: str) -> Word | None:
        """The oldest such word."""
        return next((word for word in self.words if word.key == key), None)

    def recall(self, key: str) -> Word | None:
        """The latest such word among the few that were last typed or missed."""
        return next((word for word in reversed(self._gone) if word.key == key), None)

    def remove(self, word: Word) -> None:
        self.words.remove(word)
        self._gone.append(word)

    def lose(self, typist: Typist, now: float) -> None:
        typist.has_left = True
        self._hands -= 1
        if self.lives and not self._hands:
            self._knock_out(now)

    def tell(self, event: Event, but: Typist | None = None) -> None:
        self._mail.extend((each.nick, event) for each in self.typists if each is not but and not each.has_left)

    def _deal(self, now: float) -> None:
        """The gap after a word grows with its length, so that long words are no harder than short ones."""
        text = next(self._supply)
        self.add(text, now)
        wpm = pace.demanded_wpm(now - self._start) * self._hands
        self._next_word = now + pace.typing_seconds(pace.keys(text), wpm)

    def _knock_out(self, now: float) -> None:
        self.lives, self.out_at = 0, now
        self.words.clear()
