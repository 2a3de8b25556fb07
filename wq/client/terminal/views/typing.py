"""The room list, the lobby, the moving words and the watching view."""

import math

from wq.client.terminal.canvas import Canvas, Style
from wq.client.terminal.screens.field_of_words import FieldOfWords
from wq.client.terminal.screens.room import RoomScreen
from wq.client.terminal.screens.rooms import RoomsScreen
from wq.client.terminal.views.parts import table, text_input
from wq.domain.typechallenge.messages import LIVES
from wq.text.layout import width
from wq.text.typechallenge import members_table, rooms_table, settings_line, tallies_table

_SIDEBAR_COLUMNS = 24
_DANGER = 0.75
_LANE_STRIDE = 0.618  # The golden ratio keeps successive words far apart at any height.


def rooms(screen: RoomsScreen, canvas: Canvas) -> None:
    inside = canvas.box("TypeChallenge")
    if screen.rooms:
        table(inside, rooms_table(screen.app.voice, screen.rooms), screen.position)
    else:
        inside.centre(inside.rows // 2, screen.app.say("no_rooms"), "dim")


def room(screen: RoomScreen, canvas: Canvas) -> None:
    if screen.field is not None:
        _playing(screen, screen.field, canvas)
    elif screen.room.running:
        _watching(screen, canvas.box(screen.app.voice.say("watching")))
    else:
        _lobby(screen, canvas)


def _lobby(screen: RoomScreen, canvas: Canvas) -> None:
    app, state = screen.app, screen.room
    results = tallies_table(app.voice, screen.ended) if screen.ended else []
    height = min(len(results) + 1, canvas.rows // 2 + 1) if results else 0
    if results:
        last = canvas.area(0, 0, height, canvas.columns).box(results[-1])
        table(last, results[:-1])
    title = app.say("room", room=state.room, settings=settings_line(app.voice, state.settings))
    inside = canvas.area(height, 0, canvas.rows, canvas.columns).box(title)
    members = inside.area(0, 0, inside.rows - 1, inside.columns)
    table(members, members_table(app.voice, state), screen.position if state.host == app.client.nick else None)
    if screen.starts is None:
        inside.put(inside.rows - 1, 0, app.say(f"about_{state.settings.mode}"), "dim")
    else:
        seconds = max(0, math.ceil(screen.starts - app.now()))
        inside.put(inside.rows - 1, 0, app.voice.say("starts_in", seconds=seconds), "warning")


def _watching(screen: RoomScreen, canvas: Canvas) -> None:
    standings = sorted(screen.standings.values(), key=lambda each: -each.score)
    rows = [(each.nick, each.score, _hearts(each.lives), each.wpm, f"{each.accuracy:.0%}") for each in standings]
    table(canvas, screen.app.voice.table("nick score lives wpm accuracy", rows))


def _playing(screen: RoomScreen, field: FieldOfWords, canvas: Canvas) -> None:
    app, own = screen.app, screen.standings.get(screen.app.client.nick or "")
    column = canvas.put(0, 0, _hearts(screen.lives), "bad")
    canvas.put(0, column + 2, f"{app.voice.label('score')} {screen.score}", "bold")
    if own and own.score:
        canvas.right(0, f"{own.wpm} {app.voice.label('wpm')}  {own.accuracy:.0%}")
    others = sorted((each for each in screen.standings.values() if each is not own), key=lambda each: -each.score)
    side = min(_SIDEBAR_COLUMNS, canvas.columns // 3) if others else 0
    sky = canvas.area(1, 0, canvas.rows - 2, canvas.columns - side).box(settings_line(app.voice, screen.room.settings))
    _words(field, sky, app.now())
    sidebar = canvas.area(2, canvas.columns - side + 1, canvas.rows - 3, side)
    for row, other in enumerate(others):
        sidebar.put(row, 0, other.nick, "plain" if other.lives else "dim")
        sidebar.right(row, f" {other.score} {_hearts(other.lives)}", "plain" if other.lives else "dim")
    canvas.put(canvas.rows - 1, 1, "✗" if field.slipped else ">", "bad" if field.slipped else "accent")
    text_input(canvas.area(canvas.rows - 1, 3, 1, canvas.columns), field.typed, len(field.typed))


def _words(field: FieldOfWords, canvas: Canvas, now: float) -> None:
    """The most urgent are drawn last, on top."""
    for word in reversed(field.words.values()):
        progress = min(1.0, (now - word.shown) / max(word.seconds, 0.001))
        row = int(word.lane * _LANE_STRIDE % 1 * canvas.rows)
        column = max(0, round(progress * (canvas.columns - width(word.text))))
        style: Style = "bad" if progress > _DANGER else "warning" if word.is_sent else "bold"
        typed = field.highlighted(word)
        canvas.put(row, canvas.put(row, column, word.text[:typed], "selected"), word.text[typed:], style)


def _hearts(lives: int) -> str:
    return "♥" * lives + "·" * (LIVES - lives)
