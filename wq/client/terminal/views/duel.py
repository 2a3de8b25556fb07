"""A duel, and its review."""

import math

from wq.client.terminal.canvas import Canvas, Style
from wq.client.terminal.screens.duel import DuelScreen, ReviewScreen
from wq.client.terminal.views.parts import text_input
from wq.text.duel import review_table

_HURRY_SECONDS = 10


def duel(screen: DuelScreen, canvas: Canvas) -> None:
    app, start = screen.app, screen.start
    canvas = canvas.middle(min(canvas.rows, 15), 64)
    left = max(0.0, screen.ends - app.now())
    canvas.gauge(
        0, 0, canvas.columns - 6, left, max(start.seconds, 0.001), "bad" if left < _HURRY_SECONDS else "accent"
    )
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
        text_input(stage.area(1, 0, 3, 64).middle(3, 40).box(), screen.field.text, screen.field.cursor)
    if screen.last:
        word, verdict = screen.last
        stage.centre(
            4, f"{'✓' if verdict.correct else '✗'} {word} = {verdict.expected}", "good" if verdict.correct else "bad"
        )


def review(screen: ReviewScreen, canvas: Canvas) -> None:
    app, ended = screen.app, screen.ended
    outcome = "drawn" if ended.winner is None else "won" if ended.winner == app.client.nick else "lost"
    canvas.centre(0, app.say(outcome), _mark_style(None if outcome == "drawn" else outcome == "won"))
    scores = (f"{each.nick} {each.points}" + (f" +{each.bonus}" if each.bonus else "") for each in ended.players)
    canvas.centre(1, "   ·   ".join(scores), "bold")
    header, _, *lines = review_table(app.voice, ended.review)
    sheet = canvas.area(3, max(0, (canvas.columns - len(header)) // 2), canvas.rows, canvas.columns)
    sheet.put(0, 0, header, "dim")
    first = max(0, min(screen.first, len(lines) - sheet.rows + 1))
    for row, (line, word) in enumerate(zip(lines[first:], ended.review[first:], strict=True), 1):
        sheet.put(row, 0, line, _mark_style(word.correct))


def _mark_style(correct: bool | None) -> Style:
    return "plain" if correct is None else "good" if correct else "bad"
