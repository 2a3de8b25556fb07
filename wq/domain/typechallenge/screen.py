"""The words in front of one typist, or of a team that shares them."""

import math
from collections import deque
from collections.abc import Iterable, Iterator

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
    """Events for its typists are appended to `mail`. `due` is the time of its next `step`."""

    def __init__(
        self, typists: list[Typist], supply: Iterator[str], start: float, mail: list[tuple[str, Event]]
    ) -> None:
        self.typists = typists
        self.words: list[Word] = []
        self.lives = LIVES
        self.out_at = math.inf
        self._supply, self._start, self._mail = supply, start, mail
        self._last_id = 0
        self.due = self._next_word = self._earliest_next = start
        self._gone: deque[Word] = deque(maxlen=_REMEMBERED_WORDS * len(typists))
        self._hands = len(typists)

    def step(self, now: float) -> None:
        """Do the one thing that was due."""
        for word in self.words:
            if word.expires <= self.due:
                return self._miss(word)
        return self._deal(now)

    def add(self, text: str, now: float, sender: str | None = None) -> None:
        self._last_id += 1
        word = Word(self._last_id, text, typed_key(text), now, now + pace.display_seconds(now - self._start), sender)
        self.words.append(word)
        self._earliest_next = max(self._earliest_next, now) + pace.SHORTEST_GAP_SECONDS / self._hands
        self.tell(word.event(now))
        self._plan()

    def find(self, key: str) -> Word | None:
        """The oldest such word."""
        return _first(self.words, key)

    def recall(self, key: str) -> Word | None:
        """The latest such word among the few that were last typed or missed."""
        return _first(reversed(self._gone), key)

    def remove(self, word: Word) -> None:
        self.words.remove(word)
        self._gone.append(word)
        self._plan()

    def lose(self, typist: Typist, now: float) -> None:
        typist.has_left = True
        self._hands -= 1
        if self.lives and not self._hands:
            self._knock_out(now)
        self._plan()

    def tell(self, event: Event, but: Typist | None = None) -> None:
        for typist in self.typists:
            if typist is not but and not typist.has_left:
                self._mail.append((typist.nick, event))

    def _plan(self) -> None:
        """A typist with nothing to type gets the next word early."""
        due = self._earliest_next
        if len(self.words) >= self._hands and self._next_word > due:
            due = self._next_word
        for word in self.words:
            if word.expires < due:
                due = word.expires
        self.due = due if self.lives else math.inf

    def _miss(self, word: Word) -> None:
        due = self.due
        self.remove(word)
        self.lives -= 1
        self.tell(TypingMissed(word.id, word.text, self.lives))
        if not self.lives:
            self._knock_out(due)

    def _deal(self, now: float) -> None:
        """The gap after a word grows with its length, so that long words are no harder than short ones."""
        text = next(self._supply)
        wpm = pace.demanded_wpm(now - self._start) * self._hands
        self._next_word = now + pace.typing_seconds(pace.keys(text), wpm)
        self.add(text, now)

    def _knock_out(self, now: float) -> None:
        self.lives, self.out_at, self.due = 0, now, math.inf
        self.words.clear()


def _first(words: Iterable[Word], key: str) -> Word | None:
    for word in words:
        if word.key == key:
            return word
    return None
