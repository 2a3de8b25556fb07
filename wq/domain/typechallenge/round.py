"""One round, from its first word to its result."""

from collections.abc import Sequence
from random import Random

from wq.domain.events import Event
from wq.domain.typechallenge import pace
from wq.domain.typechallenge.messages import (
    RoundSettings,
    Standing,
    Type,
    Typed,
    TypingResult,
    TypingStarted,
    TypingTaken,
)
from wq.domain.typechallenge.modes import MODES
from wq.domain.typechallenge.screen import Claim, Screen, Word
from wq.domain.typechallenge.typist import Typist
from wq.domain.typechallenge.words import endless_words, typed_key


class Round:
    """Events are appended to `mail`."""

    def __init__(
        self,
        settings: RoundSettings,
        typists: list[Typist],
        pool: Sequence[str],
        random: Random,
        now: float,
        mail: list[tuple[str, Event]],
    ) -> None:
        self._settings, self._mode, self._random, self._mail = settings, MODES[settings.mode], random, mail
        self._start = now + pace.LEAD_IN_SECONDS
        self._ends = self._start + pace.LONGEST_ROUND_SECONDS
        seed = random.random()
        self._screens = [
            Screen(seated, endless_words(pool, Random(seed) if self._mode.same_words else random), self._start, mail)
            for seated in self._mode.seating(typists)
        ]
        self._seats = {typist.nick: (typist, screen) for screen in self._screens for typist in screen.typists}
        for typist in typists:
            self.show(typist.nick, now)

    def due(self) -> float:
        due = self._ends
        for screen in self._screens:
            if screen.due < due:
                due = screen.due
        return due

    def is_over(self, now: float) -> bool:
        return now >= self._ends or self._mode.is_over(self._screens, self._settings.goal)

    def lives(self, nick: str) -> int:
        return self._seats[nick][1].lives

    def standings(self) -> list[Standing]:
        return [typist.standing(screen.lives) for typist, screen in self._seats.values()]

    def show(self, nick: str, now: float) -> None:
        """Send a player all that is on their screen."""
        typist, screen = self._seats[nick]
        self._mail.append((nick, TypingStarted(self._settings.mode, screen.lives, typist.score)))
        self._mail.extend((nick, word.event(now)) for word in screen.words if now < word.expires)

    def catch_up(self, now: float) -> None:
        """Deal and miss words in the order of their times, and stop when that decides the round."""
        while (due := self.due()) <= now and not self.is_over(due):
            for screen in self._screens:
                if screen.due == due:
                    screen.step(now)

    def type(self, nick: str, move: Type, now: float) -> Typed:
        typist, screen = self._seats[nick]
        self.catch_up(now)  # A word past its time is missed, even if the timer has yet to say so.
        if not screen.lives or self.is_over(now):
            return Typed(False, None, typist.score)
        typist.add_errors(move.errors)
        key, typed = typed_key(move.text), typist.clock.when(move.at, now)
        if word := screen.find(key):
            self._hit(typist, screen, word, typed, now)
            return Typed(True, word.id, typist.score)
        word = screen.recall(key)
        if word is None:  # One that has just gone was typed too late, not wrongly.
            typist.add_errors(len(key))
        elif word.claim and word.claim.typist is not typist and typed < word.claim.typed:
            self._take_back(word, word.claim, typist)
            _claim(word, typist, typed, now)
            return Typed(True, word.id, typist.score)
        return Typed(False, None, typist.score)

    def abandon(self, nick: str, now: float) -> None:
        typist, screen = self._seats[nick]
        screen.lose(typist, now)

    def result(self, id: str, now: float) -> TypingResult:
        tallies = sorted((typist.tally() for typist, _ in self._seats.values()), key=lambda tally: -tally.score)
        stayed = [screen for screen in self._screens if not all(typist.has_left for typist in screen.typists)]
        winners = [typist.nick for typist in self._mode.winners(stayed)] if stayed else []
        return TypingResult(id, now, self._settings, max(0, round(now - self._start)), tallies, winners)

    def _hit(self, typist: Typist, screen: Screen, word: Word, typed: float, now: float) -> None:
        screen.remove(word)
        _claim(word, typist, typed, now)
        screen.tell(TypingTaken(word.id, typist.nick, word.text), but=typist)
        if word.sender is None:  # A sent word is never sent on, or two good typists would trade it for ever.
            opponents = self._mode.opponents(screen, self._screens)
            for opponent in opponents:
                chance = 1 / len(opponents) if typist.handicap is None else typist.handicap / 100
                if self._random.random() < chance:
                    opponent.add(word.text, now, typist.nick)

    def _take_back(self, word: Word, claim: Claim, quicker: Typist) -> None:
        claim.typist.credit(word.text, claim.effort, count=-1)
        if not claim.typist.has_left:
            self._mail.append((claim.typist.nick, TypingTaken(word.id, quicker.nick, word.text)))


def _claim(word: Word, typist: Typist, typed: float, now: float) -> None:
    word.claim = Claim(typist, typed, effort=now - max(word.shown, typist.last_hit))
    typist.credit(word.text, word.claim.effort)
    typist.last_hit = now
