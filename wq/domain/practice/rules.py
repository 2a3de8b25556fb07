"""A practice session: words one at a time, with no clock."""

from collections.abc import Sequence

from attrs import frozen

from wq.domain.commands import Answer
from wq.domain.duel import LONGEST_KEPT_ANSWER
from wq.domain.game import Game, Mail
from wq.domain.practice.messages import PracticeEnded, PracticeResult, PracticeStarted
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply, Verdict
from wq.domain.results import Attempt, ReviewedWord
from wq.domain.table import Move
from wq.domain.words import Entry

COMEBACK_SECONDS = 120.0


@frozen
class Question:
    """An entry as it is asked, with the list and the direction that it came from."""

    entry: Entry
    list: str | None
    reverse: bool


class PracticeSession(Game):
    """The score is the number of right answers."""

    name = "practice"

    def __init__(self, id: str, nick: str, questions: Sequence[Question]) -> None:
        self.players = (nick,)
        self._id, self._nick, self._questions = id, nick, questions
        self._review: list[ReviewedWord] = []
        self._attempts: list[Attempt] = []
        self._is_over = False

    def holds(self, nick: str) -> bool:
        return False

    def play(self, nick: str, move: Move[Reply], now: float) -> tuple[Reply, Mail]:
        if not isinstance(move, Answer) or self._is_over:
            raise Refusal("not_playing")
        if move.index not in (None, len(self._attempts) + 1):
            raise Refusal("stale_answer", index=len(self._attempts) + 1)
        question = self._questions[len(self._attempts)]
        entry = question.entry
        correct, expected = entry.accepts(move.text), entry.translations[0]
        self._attempts.append(Attempt(entry.word, expected, correct, question.list, question.reverse))
        self._review.append(ReviewedWord(entry.word, expected, move.text[:LONGEST_KEPT_ANSWER], correct, None))
        answered, words = len(self._attempts), len(self._questions)
        if answered == words:
            self._finish(now)
            return Verdict(correct, expected, self._score(), None, None, words, None), ()
        following = self._questions[answered].entry.word
        return Verdict(correct, expected, self._score(), following, answered + 1, words, None), ()

    def announce(self, now: float) -> Mail:
        self.players = ()
        return [(self._nick, PracticeEnded(self._review))]

    def leave(self, nick: str, now: float) -> Mail:
        self._finish(now)
        self.players = ()
        return ()

    def disconnect(self, nick: str, now: float) -> Mail:
        self.deadline = now + COMEBACK_SECONDS
        return ()

    def expire(self, now: float) -> Mail:
        return self.leave(self._nick, now)

    def reconnect(self, nick: str, now: float) -> Mail:
        self.deadline = None
        if self._is_over:
            return ()
        answered, words = len(self._attempts), len(self._questions)
        entry = self._questions[answered].entry
        return [(nick, PracticeStarted(words, entry.word, answered + 1, self._score(), entry.languages[1]))]

    def _score(self) -> int:
        return sum(attempt.correct for attempt in self._attempts)

    def _finish(self, now: float) -> None:
        if self._attempts and not self._is_over:
            self.result = PracticeResult(self._id, now, self._nick, self._attempts)
        self._is_over = True
