"""A class's round as it is stored, and the report on it."""

from collections import Counter
from collections.abc import Iterable
from typing import ClassVar

from attrs import define, evolve

from wq.domain.nicks import BOT, ERASED, nick_key
from wq.domain.refusal import Refusal, require_within
from wq.domain.results import DuelResult, DuelSheet, Recap, Result, Totals
from wq.domain.school.desk import Addition
from wq.domain.school.messages import PupilMarks, RefusedAnswer, RoundReport, WordMarks
from wq.domain.words import Entry, Languages


@define
class RoundResult(Result):
    """One result for all its duels, so that a round is saved whole or not at all."""

    game: ClassVar[str] = "round"

    teacher: str
    classroom: str
    languages: Languages
    points: tuple[int, int, int]
    """For a right answer, off for a wrong one, and for winning."""
    duels: list[DuelResult]

    def nicks(self) -> list[str]:
        pupils = [nick for duel in self.duels for nick in duel.nicks()]
        return pupils if self.teacher == ERASED else [self.teacher, *pupils]

    def without(self, nick: str) -> "RoundResult":
        duels = [duel.without(nick) for duel in self.duels]
        return evolve(self, teacher=ERASED if self.teacher == nick else self.teacher, duels=duels)

    def duel_of(self, nick: str) -> DuelResult | None:
        return next((duel for duel in self.duels if duel.duel_of(nick)), None)

    def credit(self, nick: str, totals: Totals) -> Totals:
        duel = self.duel_of(nick)
        return duel.credit(nick, totals) if duel else totals

    def recap(self, nick: str) -> Recap:
        duel = self.duel_of(nick)
        recap = duel.recap(nick) if duel else Recap("", 0, "played", 0, [self.classroom])
        return Recap(self.game, self.ended, recap.outcome, recap.score, recap.others)

    def addition(self, number: int, answer: str) -> Addition:
        """What accepting an answer to word `number` adds to the list.

        It cannot be taken back, so a slip in either, which would match nobody's answer, is refused.
        """
        first = self.duels[0]
        position = require_within("word", number, 1, len(first.words)) - 1
        asked = first.words[position]
        entry = Entry(asked, (answer,), languages=self.languages)
        sheets = (sheet for duel in self.duels for sheet in duel.sheets if position < len(sheet.marks))
        if not any(entry.accepts(sheet.answers[position]) for sheet in sheets if not sheet.marks[position]):
            raise Refusal("bad_request", "not_refused", word=asked, answer=answer)
        return Addition(
            self.id, first.selection.list, *((answer, asked) if first.selection.reverse else (asked, answer))
        )

    def report(self, additions: Iterable[Addition], number: int, rounds: int) -> RoundReport:
        first = self.duels[0]
        accepted = self._accepted([each for each in additions if each.round == self.id])
        pupils = [marks for duel in self.duels for marks in self._marked(duel, accepted) if marks.nick != BOT]
        pupils.sort(key=lambda pupil: (-pupil.points - pupil.bonus, nick_key(pupil.nick)))
        words = [_word_marks(first, position, pupils) for position in range(len(first.words))]
        return RoundReport(self.classroom, number, rounds, self.ended, pupils, words)

    def _accepted(self, additions: list[Addition]) -> list[Entry]:
        first = self.duels[0]
        pairs = [
            (each.translation, each.word) if first.selection.reverse else (each.word, each.translation)
            for each in additions
        ]
        return [
            Entry(word, tuple(answer for asked, answer in pairs if asked == word), languages=self.languages)
            for word in first.words
        ]

    def _marked(self, duel: DuelResult, accepted: list[Entry]) -> list[PupilMarks]:
        one, other = (self._sheet_marks(*duel.sides(sheet.tally.nick), accepted) for sheet in duel.sheets)
        if one.points != other.points:
            max(one, other, key=lambda marks: marks.points).bonus = self.points[2]
        return [one, other]

    def _sheet_marks(self, sheet: DuelSheet, opponent: DuelSheet, accepted: list[Entry]) -> PupilMarks:
        marks = [
            mark or (bool(entry.translations) and entry.accepts(answer))
            for mark, answer, entry in zip(sheet.marks, sheet.answers, accepted, strict=False)
        ]
        right, wrong, blanks = marks.count(True), marks.count(False), [None] * (len(accepted) - len(marks))
        points = right * self.points[0] - wrong * self.points[1]
        nick, against = sheet.tally.nick, opponent.tally.nick
        return PupilMarks(
            nick, against, right, wrong, len(blanks), points, 0, [*sheet.answers, *blanks], [*marks, *blanks]
        )


def _word_marks(duel: DuelResult, position: int, pupils: list[PupilMarks]) -> WordMarks:
    marks = Counter(pupil.marks[position] for pupil in pupils)
    refused = Counter(
        " ".join((pupil.answers[position] or "").lower().split()) for pupil in pupils if pupil.marks[position] is False
    )
    answers = [RefusedAnswer(answer, count) for answer, count in refused.most_common() if answer]
    return WordMarks(duel.words[position], duel.expected[position], marks[True], marks[False], marks[None], answers)
