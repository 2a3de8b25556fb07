"""A duel, and its review."""

import math

from wq.client.terminal.canvas import Canvas, Style, clipped
from wq.client.terminal.screens.duel import DuelScreen, ReviewScreen, outcome_of
from wq.client.terminal.views.parts import OUTCOME_STYLES, scrolled, text_input
from wq.text.layout import table, width

_HURRY_SECONDS = 10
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
    stage = canvas.area(5, 0, canvas.rows, canvas.columns).middle(6, 64)
    if screen.word is None:
        stage.centre(1, app.say("waiting_for_opponent"), "dim")
    else:
        stage.centre(0, screen.word, "accent")
        text_input(
            stage.area(1, 0, 3, 64).middle(3, 40).box(app.say("in_english"), "dim"),
            screen.field.text,
            screen.field.cursor,
        )
    if screen.last:
        word, verdict = screen.last
        stage.centre(4, f"{_MARKS[verdict.correct]} {word} = {verdict.expected}", _MARK_STYLES[verdict.correct])


def review(screen: ReviewScreen, canvas: Canvas) -> None:
    app, ended = screen.app, screen.ended
    outcome = outcome_of(ended, app.client.nick)
    canvas = canvas.middle(min(canvas.rows, len(ended.review) + 4), canvas.columns)
    canvas.centre(0, app.say(outcome), OUTCOME_STYLES.get(outcome, "bold"))
    scores = (f"{each.nick} {each.points}" + (f" +{each.bonus}" if each.bonus else "") for each in ended.players)
    canvas.centre(1, "   ·   ".join(scores), "bold")
    header, _, *lines = _review_table(screen, canvas.columns - 2)
    sheet = canvas.area(3, max(0, (canvas.columns - width(header) - 2) // 2), canvas.rows, canvas.columns)
    sheet.put(0, 0, header, "dim")
    sheet = sheet.area(1, 0, sheet.rows, sheet.columns)
    for row, at in enumerate(scrolled(sheet, screen.scroll, len(lines))):
        sheet.put(row, 0, lines[at], _MARK_STYLES[ended.review[at].correct])


def _review_table(screen: ReviewScreen, columns: int) -> list[str]:
    """The longest cells are cut until it fits."""
    app, ended = screen.app, screen.ended
    opponent = next(each.nick for each in ended.players if each.nick != app.client.nick)
    rows = [["", *map(app.voice.label, ("word", "your_answer", "expected")), opponent]]
    rows += [
        [_MARKS[each.correct], each.word, each.answer or "-", each.expected, _MARKS[each.opponent_correct]]
        for each in ended.review
    ]
    for longest in range(32, 0, -4):
        header, *body = [[clipped(cell, longest) for cell in row] for row in rows]
        if width((lines := table(header, body))[1]) <= columns:
            break
    return lines
