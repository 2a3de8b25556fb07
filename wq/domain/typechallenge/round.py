"""One round, from its first word to its result."""

from collections import deque
from collections.abc import Sequence
from random import Random

from attrs import define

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
from wq.domain.typechallenge.screen import Screen, Word
from wq.domain.typechallenge.typist import Typist, typed_key

MOST_ERRORS_A_WORD = 100
_JUST_TAKEN_SECONDS = 1.5


@define
class _Claim:
    """A word that was just typed on a shared screen, where a teammate may have been at it too."""

    word: Word
    typist: Typist
    typed: float
    effort: float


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
            Screen(seated, pool, Random(seed) if self._mode.same_words else random, self._start, mail)
            for seated in self._mode.seating(typists)
        ]
        self._seats = {typist.nick: (typist, screen) for screen in self._screens for typist in screen.typists}
        self._claims: deque[_Claim] = deque(maxlen=2 * len(typists))
        for typist in typists:
            self.show(typist.nick, now)

    def due(self) -> float:
        return min(self._ends, *map(Screen.due, self._screens))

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
                if screen.due() == due:
                    screen.step(due, now)

    def type(self, nick: str, move: Type, now: float) -> Typed:
        typist, screen = self._seats[nick]
        typist.errors += min(max(move.errors, 0), MOST_ERRORS_A_WORD)
        key, typed = typed_key(move.text), typist.clock.when(move.at, now)
        if word := screen.find(key, now):
            self._hit(typist, screen, word, typed, now)
            return Typed(True, word.id, typist.score)
        claim = next((each for each in reversed(self._claims) if each.word.key == key), None)
        if claim is None or claim.typist is typist or now - claim.typed > _JUST_TAKEN_SECONDS:
            typist.errors += min(len(key), MOST_ERRORS_A_WORD)
        elif typed < claim.typed:
            self._overturn(claim, typist, typed, now)
            return Typed(True, claim.word.id, typist.score)
        return Typed(False, None, typist.score)

    def abandon(self, nick: str, now: float) -> None:
        typist, screen = self._seats[nick]
        typist.has_left = True
        if screen.lives and all(each.has_left for each in screen.typists):
            screen.knock_out(now)

    def result(self, id: str, now: float) -> TypingResult:
        tallies = sorted((typist.tally() for typist, _ in self._seats.values()), key=lambda tally: -tally.score)
        winners = [typist.nick for typist in self._mode.winners(self._screens)]
        return TypingResult(id, now, self._settings, max(0, round(now - self._start)), tallies, winners)

    def _hit(self, typist: Typist, screen: Screen, word: Word, typed: float, now: float) -> None:
        screen.remove(word, now)
        effort = self._credit(typist, word, now)
        if len(screen.typists) > 1:
            screen.tell(TypingTaken(word.id, typist.nick), but=typist)
            self._claims.append(_Claim(word, typist, typed, effort))
        if word.sender is None:  # A sent word is never sent on, or two good typists would trade it for ever.
            opponents = self._mode.opponents(screen, self._screens)
            for opponent in opponents:
                chance = 1 / len(opponents) if typist.handicap is None else typist.handicap / 100
                if self._random.random() < chance:
                    opponent.add(word.text, now, typist.nick)

    def _overturn(self, claim: _Claim, typist: Typist, typed: float, now: float) -> None:
        claim.typist.credit(claim.word.text, claim.effort, count=-1)
        if not claim.typist.has_left:
            self._mail.append((claim.typist.nick, TypingTaken(claim.word.id, typist.nick)))
        claim.typist, claim.typed, claim.effort = typist, typed, self._credit(typist, claim.word, now)

    def _credit(self, typist: Typist, word: Word, now: float) -> float:
        effort = now - max(word.shown, typist.last_hit)
        typist.credit(word.text, effort)
        typist.last_hit = now
        return effort
