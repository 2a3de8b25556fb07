"""The words in front of one typist, or of a team that shares them."""

import math
from collections.abc import Sequence
from random import Random

from attrs import define

from wq.domain.events import Event
from wq.domain.typechallenge import pace
from wq.domain.typechallenge.messages import LIVES, TypingMissed, TypingWord
from wq.domain.typechallenge.typist import Typist, typed_key


@define(eq=False)
class Word:
    id: int
    text: str
    key: str
    shown: float
    expires: float
    sender: str | None

    def event(self, now: float) -> TypingWord:
        return TypingWord(self.id, self.text, round((self.expires - now) * 1000), self.sender)


class Screen:
    """Events for its typists are appended to `mail`."""

    def __init__(
        self, typists: list[Typist], pool: Sequence[str], random: Random, start: float, mail: list[tuple[str, Event]]
    ) -> None:
        self.typists = typists
        self.words: list[Word] = []
        self.lives = LIVES
        self.out_at = math.inf
        self._pool, self._random, self._start, self._mail = pool, random, start, mail
        self._last_id = 0
        self._next_word = self._earliest_next = start

    def due(self) -> float:
        if not self.lives:
            return math.inf
        return min(self._next_word, *(word.expires for word in self.words)) if self.words else self._next_word

    def step(self, due: float, now: float) -> None:
        """Do the one thing that was `due`."""
        missed = next((word for word in self.words if word.expires <= due), None)
        if missed is None:
            self._deal(now)
            return
        self.remove(missed, now)
        self.lives -= 1
        self.tell(TypingMissed(missed.id, missed.text, self.lives))
        if not self.lives:
            self.knock_out(due)

    def add(self, text: str, now: float, sender: str | None = None) -> None:
        self._last_id += 1
        word = Word(self._last_id, text, typed_key(text), now, now + pace.display_seconds(now - self._start), sender)
        self.words.append(word)
        self.tell(word.event(now))

    def find(self, key: str, now: float) -> Word | None:
        """The oldest such word. One that is past its time is missed, even if the timer has yet to say so."""
        return next((word for word in self.words if word.key == key and now < word.expires), None)

    def remove(self, word: Word, now: float) -> None:
        self.words.remove(word)
        if not self.words:
            self._next_word = min(self._next_word, max(now, self._earliest_next))

    def knock_out(self, now: float) -> None:
        self.lives, self.out_at = 0, now
        self.words.clear()

    def tell(self, event: Event, but: Typist | None = None) -> None:
        self._mail.extend((each.nick, event) for each in self.typists if each is not but and not each.has_left)

    def _deal(self, now: float) -> None:
        """The gap after a word grows with its length, so that long words are no harder than short ones."""
        text = self._random.choice(self._pool)
        self.add(text, now)
        hands = sum(not typist.has_left for typist in self.typists)
        self._next_word = now + pace.typing_seconds(pace.keys(text), pace.demanded_wpm(now - self._start) * hands)
        self._earliest_next = now + pace.typing_seconds(pace.keys(text), pace.BRISKEST_WPM * hands)
