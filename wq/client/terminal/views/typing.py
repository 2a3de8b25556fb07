"""The room list, the lobby, the moving words and the watching view."""

import math
import textwrap
from itertools import count

from wq.client.terminal.canvas import Canvas, Style
from wq.client.terminal.screens.field_of_words import FieldOfWords
from wq.client.terminal.screens.room import RoomScreen
from wq.client.terminal.screens.rooms import RoomsScreen
from wq.client.terminal.views.parts import table, text_input
from wq.domain.typechallenge.messages import LIVES
from wq.domain.typechallenge.words import typed_key
from wq.text.layout import width
from wq.text.typechallenge import members_table, rooms_table, settings_line, tallies_table

_SIDEBAR_COLUMNS = 26
_DANGER = 0.75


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
    height = min(len(results), canvas.rows // 2 + 1)
    if results:
        last = canvas.area(0, 0, height, canvas.columns).box(results[-1])
        table(last, results[:-1])
    title = app.say("room", room=state.room, settings=settings_line(app.voice, state.settings))
    inside = canvas.area(height, 0, canvas.rows, canvas.columns).box(title)
    remark, style = _lobby_remark(screen)
    lines = textwrap.wrap(remark, inside.columns)[: max(0, inside.rows - (3 if style == "dim" else 2))]
    members = inside.area(0, 0, inside.rows - len(lines), inside.columns)
    table(members, members_table(app.voice, state), screen.position if screen.member_commands() else None)
    inside.lines(members.rows, lines, style)


def _lobby_remark(screen: RoomScreen) -> tuple[str, Style]:
    app, mode = screen.app, screen.room.settings.mode
    if screen.starts is not None:
        return app.voice.say("starts_in", seconds=max(0, math.ceil(screen.starts - app.now()))), "warning"
    if mode != "solo" and len(screen.room.members) == 1:
        return app.say("needs_company"), "warning"
    return app.say(f"about_{mode}"), "dim"


def _watching(screen: RoomScreen, canvas: Canvas) -> None:
    standings = sorted(screen.standings.values(), key=lambda each: -each.score)
    rows = [
        (_with_team(screen, each.nick), each.score, _hearts(each.lives), each.wpm, f"{each.accuracy:.0%}")
        for each in standings
    ]
    table(canvas, screen.app.voice.table("nick score lives wpm accuracy", rows))


def _playing(screen: RoomScreen, field: FieldOfWords, canvas: Canvas) -> None:
    app, own = screen.app, screen.standings.get(screen.app.client.nick or "")
    column = canvas.put(0, 0, _hearts(screen.lives), "bad")
    canvas.put(0, column + 2, f"{app.voice.label('score')} {screen.score}", "bold")
    if own and own.score:
        canvas.right(0, f"{own.wpm} {app.voice.label('wpm')}  {own.accuracy:.0%}")
    others = sorted((each for each in screen.standings.values() if each is not own), key=lambda each: -each.score)
    side = min(_SIDEBAR_COLUMNS, canvas.columns // 3) if others else 0
    title = settings_line(app.voice, screen.room.settings)
    if screen.room.settings.mode == "teams":
        title = f"{_with_team(screen, app.client.nick or '')} · {title}"
    sky = canvas.area(1, 0, canvas.rows - 2, canvas.columns - side).box(title)
    _words(field, sky, app.now())
    if not field.has_begun:
        sky.centre(sky.rows // 2, app.say("get_ready"), "accent")
    sidebar = canvas.area(2, canvas.columns - side + 1, canvas.rows - 3, side)
    for row, other in enumerate(others):
        style: Style = "plain" if other.lives else "dim"
        sidebar.put(row, 0, _with_team(screen, other.nick), style)
        sidebar.right(row, f" {other.score} {_hearts(other.lives)}", style)
    canvas.put(canvas.rows - 1, 1, "✗" if field.slipped else ">", "bad" if field.slipped else "accent")
    text_input(canvas.area(canvas.rows - 1, 3, 1, canvas.columns), field.typed, len(field.typed))
    if accented := next((letter for word in field.words.values() for letter in word.text if not letter.isascii()), ""):
        canvas.right(canvas.rows - 1, f"{accented} = {typed_key(accented)} ", "dim")


def _words(field: FieldOfWords, canvas: Canvas, now: float) -> None:
    """The most urgent are drawn last, on top."""
    # With no factor in common with the height, the stride gives every row a word before any has a second.
    stride = next(step for step in count(canvas.rows // 3 + 1) if math.gcd(step, canvas.rows) == 1)
    for word_id, word in reversed(field.words.items()):
        progress = min(1.0, (now - word.shown) / max(word.seconds, 0.001))
        row = word_id * stride % max(1, canvas.rows)
        column = max(0, round(progress * (canvas.columns - width(word.text))))
        style: Style = "bad" if progress > _DANGER else "warning" if word.is_sent else "bold"
        typed = field.highlighted(word)
        canvas.put(row, canvas.put(row, column, word.text[:typed], "selected"), word.text[typed:], style)


def _with_team(screen: RoomScreen, nick: str) -> str:
    teams = {each.nick: each.team for each in screen.room.members if screen.room.settings.mode == "teams"}
    return f"[{teams[nick]}] {nick}" if nick in teams else nick


def _hearts(lives: int) -> str:
    return "♥" * lives + "·" * (LIVES - lives)
