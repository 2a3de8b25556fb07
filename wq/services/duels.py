"""Setting a duel up: its players are seated at once, and it starts when its words are ready."""

from collections.abc import Callable
from typing import get_args

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from wq.catalogue import english_term
from wq.domain.commands import Topics
from wq.domain.duel import Duel, DuelRules
from wq.domain.refusal import Refusal
from wq.domain.replies import Topic, TopicList
from wq.domain.terms import Level
from wq.domain.words import Selection, WordList
from wq.services.dealer import Dealer
from wq.services.ids import new_id
from wq.services.matches import Match, Matches
from wq.services.session import Session, handles

_log = Logger()


@frozen
class Duels:
    _matches: Matches
    _words: WordList
    _dealer: Dealer
    _rules: DuelRules

    @handles(Topics)
    def topics(self, session: Session, command: Topics) -> TopicList:
        words = self._words
        return TopicList([Topic(name, len(words.select(Selection(topic=name)))) for name in words.topics])

    def selection(self, level: Level | None, topic: str | None) -> Selection:
        """Refuses a choice that could never fill a duel."""
        selection = Selection(level, english_term(topic) if topic else None)
        if selection.topic and selection.topic not in self._words.topics:
            raise Refusal("unknown_topic", typed=topic, choices=[*get_args(Level), *self._words.topics])
        if (level or topic) and len(self._words.select(selection)) < self._rules.words:
            raise Refusal("too_few_words", needed=self._rules.words)
        return selection

    def start(self, first: str, second: str, selection: Selection, on_failure: Callable[[], None]) -> None:
        duel = Duel(new_id(), self._rules, first, second, selection)
        Deferred.fromCoroutine(self._deal(self._matches.open(duel), duel, selection, on_failure))

    async def _deal(self, match: Match, duel: Duel, selection: Selection, on_failure: Callable[[], None]) -> None:
        try:
            entries = await self._dealer.deal(self._words.select(selection), self._rules.words)
        except Refusal as refusal:
            code = refusal.code
        except Exception:
            _log.failure("Dealing failed")
            code = "internal_error"
        else:
            self._matches.advance(match, lambda now: duel.start(entries, now))
            return
        on_failure()
        self._matches.abort(match, code)
