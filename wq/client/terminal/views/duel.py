"""Duels and practice, and their reviews."""

import math
import textwrap

from wq.client.terminal.canvas import Canvas, Style, clipped
from wq.client.terminal.screens.duel import DuelScreen, ReviewScreen, outcome_of
from wq.client.terminal.screens.practice import PracticeReview, PracticeScreen
from wq.client.terminal.screens.quick import QuickScreen
from wq.client.terminal.screens.words import WordsReview, WordsScreen
from wq.client.terminal.views.parts import OUTCOME_STYLES, scrolled, text_input
from wq.text.layout import table, width

_HURRY_SECONDS = 10
_SHORTEST_ANSWER = 8
_MARKS = {True: "✓", False: "✗", None: "-"}
_MARK_STYLES: dict[bool | None, Style] = {True: "good", False: "bad", None: "plain"}


def duel(screen: DuelScreen, canvas: Canvas) -> None:
    app, start = screen.app, screen.start
    canvas = canvas.middle(min(canvas.rows, 15), 64)
    left = max(0.0, screen.ends - app.now())
    urgency: Style = "bad" if left < _HURRY_SECONDS else "accent"
    canvas.gauge(0, 0, canvas.columns - 6, left, max(start.seconds, 0.001), urgency)
    canvas.right(0, f"{math.ceil(left)} s", "bold")
    sides = [
        (app.client.nick or "", screen.answered, screen.score),
        (start.opponent, screen.opponent.answered, screen.opponent.score),
    ]
    for row, (nick, answered, score) in enumerate(sides, 2):
        canvas.area(row, 0, 1, 14).put(0, 0, nick, "bold")
        canvas.gauge(row, 15, canvas.columns - 34, answered, start.words, "good" if row == 2 else "warning")
        canvas.right(row, f"{answered}/{start.words}  {app.say('points', points=score):>10}")
    is_round = screen.last is not None and screen.last[1].expected is None
    waiting = "time_is_up" if screen.word else "waiting_for_class" if is_round else "waiting_for_opponent"
    _question(screen, canvas.area(5, 0, canvas.rows, canvas.columns), app.say(waiting))


def practice(screen: PracticeScreen, canvas: Canvas) -> None:
    canvas = canvas.middle(min(canvas.rows, 12), 64)
    canvas.area(0, 0, 1, 14).put(0, 0, screen.app.say("practice"), "bold")
    canvas.gauge(0, 15, canvas.columns - 31, screen.answered, screen.words, "good")
    canvas.right(0, f"{screen.answered}/{screen.words}  {_MARKS[True]} {screen.score}")
    _question(screen, canvas.area(2, 0, canvas.rows, canvas.columns), "")


def quick(screen: QuickScreen, canvas: Canvas) -> None:
    seconds = math.ceil(max(0.0, screen.ends - screen.app.now()))
    lines = textwrap.wrap(screen.app.voice.say("queued", seconds=seconds), min(canvas.columns, 40))
    for row, line in enumerate(lines, (canvas.rows - len(lines)) // 2):
        canvas.centre(row, line, "accent")


def _question(screen: WordsScreen, canvas: Canvas, otherwise: str) -> None:
    app, stage = screen.app, canvas.middle(6, 64)
    if screen.word and screen.is_asking():
        stage.centre(0, screen.word, "accent")
        title = app.say("in_language", language=app.voice.language_name(screen.language))
        text_input(stage.area(1, 0, 3, 64).middle(3, 40).box(title, "dim"), screen.field.text, screen.field.cursor)
    else:
        stage.centre(1, otherwise, "dim")
    if screen.last:
        word, verdict = screen.last
        expected = f" = {verdict.expected}" if verdict.expected else ""
        stage.centre(4, f"{_MARKS[verdict.correct]} {word}{expected}", _MARK_STYLES[verdict.correct])


def review(screen: ReviewScreen, canvas: Canvas) -> None:
    app, ended = screen.app, screen.ended
    outcome = outcome_of(ended, app.client.nick)
    canvas = canvas.middle(min(canvas.rows, len(ended.review) + 4), canvas.columns)
    canvas.centre(0, app.say(outcome), OUTCOME_STYLES.get(outcome, "bold"))
    scores = (f"{each.nick} {each.points}" + (f" +{each.bonus}" if each.bonus else "") for each in ended.players)
    canvas.centre(1, "   ·   ".join(scores), "bold")
    _sheet(screen, canvas, next(each.nick for each in ended.players if each.nick != app.client.nick))


def practice_review(screen: PracticeReview, canvas: Canvas) -> None:
    right, words = sum(bool(each.correct) for each in screen.review), len(screen.review)
    canvas = canvas.middle(min(canvas.rows, words + 4), canvas.columns)
    canvas.centre(1, screen.app.say("practice_over", right=right, words=words), "bold")
    _sheet(screen, canvas, None)


def _sheet(screen: WordsReview, canvas: Canvas, opponent: str | None) -> None:
    header, rule, *lines = _review_table(screen, opponent, canvas.columns - 2)
    sheet = canvas.area(3, max(0, (canvas.columns - width(rule) - 2) // 2), canvas.rows, canvas.columns)
    sheet.put(0, 0, header, "dim")
    sheet = sheet.area(1, 0, sheet.rows, sheet.columns)
    for row, at in enumerate(scrolled(sheet, screen.scroll, len(lines))):
        sheet.put(row, 0, lines[at], _MARK_STYLES[screen.review[at].correct])


def _review_table(screen: WordsReview, opponent: str | None, columns: int) -> list[str]:
    """Until it fits, headings and the player's own answers are cut first, and the words only after them."""
    rows = [["", *map(screen.app.voice.label, ("word", "your_answer", "expected")), opponent or ""]]
    rows += [
        [_MARKS[each.correct], each.word, each.answer or "-", each.expected, _MARKS[each.opponent_correct]]
        for each in screen.review
    ]
    rows = rows if opponent else [row[:-1] for row in rows]
    widths = [max(map(width, cells)) for cells in zip(*rows, strict=True)]
    needed = [max(map(width, cells)) for cells in zip(*rows[1:], strict=True)] if screen.review else widths
    needed[2] = min(needed[2], _SHORTEST_ANSWER)
    for _ in range(sum(widths) + 2 * (len(widths) - 1) - columns):
        widths[max(range(len(widths)), key=lambda at: (widths[at] > max(needed[at], 3), widths[at]))] -= 1
    header, *body = [list(map(_shortened, row, widths)) for row in rows]
    return table(header, body)


def _shortened(cell: str, columns: int) -> str:
    return cell if width(cell) <= columns else clipped(cell, columns - 1) + "…"
