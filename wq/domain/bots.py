"""A duel against the server."""

from collections import deque
from collections.abc import Sequence
from random import Random

from attrs import frozen

from wq.domain.commands import Answer
from wq.domain.duel import Duel, DuelRules
from wq.domain.game import Mail
from wq.domain.nicks import BOT
from wq.domain.replies import Reply
from wq.domain.table import Move
from wq.domain.terms import Level, Strength
from wq.domain.words import Entry, Selection


@frozen
class _Skill:
    knows: float
    thinking_seconds: float
    keys_per_second: float


_SKILLS: dict[Strength, _Skill] = {
    "weak": _Skill(0.45, 4.0, 2.5),
    "average": _Skill(0.7, 2.8, 3.5),
    "strong": _Skill(0.92, 1.6, 5.0),
}
_EASE: dict[Level | None, float] = {"easy": 0.1, "medium": 0.0, "hard": -0.12, None: 0.0}
_HESITATION = 1.5


class BotDuel(Duel):
    """The bot answers on the duel's one timer, and hurries through the rest once the person is done."""

    def __init__(
        self, id: str, rules: DuelRules, nick: str, selection: Selection, strength: Strength, random: Random
    ) -> None:
        super().__init__(id, rules, nick, BOT, selection)
        self.players = (nick,)
        self._bot, self._skill, self._nick, self._random = strength, _SKILLS[strength], nick, random
        self._plan: deque[tuple[float, str]] = deque()

    def start(self, entries: Sequence[Entry], now: float) -> Mail:
        at, skill = now, self._skill
        for entry in entries:
            knows = self._random.random() < min(0.98, skill.knows + _EASE[entry.level])
            thinking = skill.thinking_seconds * self._random.lognormvariate(0, 0.3) * (1 if knows else _HESITATION)
            at += thinking + len(entry.translations[0]) / skill.keys_per_second
            if at < now + self._rules.seconds:
                self._plan.append((at, entry.translations[0] if knows else ""))
        return self._then_the_bot(super().start(entries, now), now)

    def play(self, nick: str, move: Move[Reply], now: float) -> tuple[Reply, Mail]:
        reply, mail = super().play(nick, move, now)
        return reply, self._then_the_bot(mail, now)

    def expire(self, now: float) -> Mail:
        return self._then_the_bot((), now)

    def leave(self, nick: str, now: float) -> Mail:
        return self._then_the_bot(super().leave(nick, now), now)

    def _then_the_bot(self, mail: Mail, now: float) -> Mail:
        more = [*mail]
        person, bot = self._seats[self._nick], self._seats[BOT]
        while self._plan and not bot.done and (person.done or self._plan[0][0] <= now):
            at, text = self._plan.popleft()
            more += super().play(BOT, Answer(text), min(at, now))[1]
        bot.done = bot.done or (bool(self._entries) and not self._plan)
        self._reconsider(now)
        return more

    def _reconsider(self, now: float) -> None:
        super()._reconsider(now)
        if self._plan and self.deadline is not None:
            self.deadline = min(self.deadline, self._plan[0][0])
