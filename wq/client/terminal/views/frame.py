"""What surrounds every screen: the title, offers, notices and the keys."""

import math
import textwrap
from collections.abc import Callable
from typing import Any

from wq.catalogue import MESSAGES, say
from wq.client.terminal.app import App, Remark
from wq.client.terminal.canvas import Canvas, Picture
from wq.client.terminal.offers import Offer
from wq.client.terminal.screens.command_forms import CommandForm
from wq.client.terminal.screens.command_line import CommandLine
from wq.client.terminal.screens.dialogs import Menu, Pager
from wq.client.terminal.screens.duel import DuelScreen, ReviewScreen
from wq.client.terminal.screens.dungeon import DungeonScreen
from wq.client.terminal.screens.home import HomeScreen
from wq.client.terminal.screens.login import LoginScreen, WelcomeScreen
from wq.client.terminal.screens.practice import PracticeReview, PracticeScreen
from wq.client.terminal.screens.quick import QuickScreen
from wq.client.terminal.screens.room import RoomScreen
from wq.client.terminal.screens.rooms import RoomsScreen
from wq.client.terminal.screens.screen import Action
from wq.client.terminal.views import dialogs, duel, dungeon, home, typing
from wq.text.layout import width

FEWEST_ROWS, FEWEST_COLUMNS = 16, 50
_MOST_ROWS, _MOST_COLUMNS = 36, 120
"""In a larger window the eye would have too far to go."""

_VIEWS: dict[type, Callable[[Any, Canvas], None]] = {
    WelcomeScreen: dialogs.welcome,
    LoginScreen: dialogs.login,
    HomeScreen: home.home,
    DuelScreen: duel.duel,
    ReviewScreen: duel.review,
    QuickScreen: duel.quick,
    PracticeScreen: duel.practice,
    PracticeReview: duel.practice_review,
    RoomsScreen: typing.rooms,
    RoomScreen: typing.room,
    DungeonScreen: dungeon.dungeon,
    Pager: dialogs.pager,
    Menu: dialogs.menu,
    CommandForm: dialogs.form,
    CommandLine: dialogs.command_line,
}


def draw(app: App, rows: int, columns: int) -> Picture:
    canvas = Canvas(rows, columns)
    if rows < FEWEST_ROWS or columns < FEWEST_COLUMNS:
        notice = app.say("too_small", columns=FEWEST_COLUMNS, rows=FEWEST_ROWS)
        canvas.lines(0, textwrap.wrap(notice, max(1, columns)), "warning")
        return canvas.picture
    canvas = canvas.middle(_MOST_ROWS, _MOST_COLUMNS)
    _title(app, canvas)
    _inside(app, canvas.area(1, 1, canvas.rows, canvas.columns - 2))
    return canvas.picture


def _inside(app: App, canvas: Canvas) -> None:
    for screen in filter(None, (app.screen, app.dialog)):
        keys = _key_lines(app, screen.actions(), canvas.columns + 2)
        notice_row = canvas.rows - max(2, len(keys)) - 1
        canvas.picture.fade(canvas.top + 1)
        _VIEWS[type(screen)](screen, canvas.area(1, 0, notice_row - 1, canvas.columns))
    notice = Remark(app.say(app.tls_problem), True, math.inf) if app.tls_problem else app.notice
    if app.now() < notice.until:
        lines = [line.ljust(canvas.columns) for line in textwrap.wrap(notice.text, canvas.columns)]
        canvas.lines(notice_row + 1 - len(lines), lines, "bad" if notice.is_bad else "good")
    for row, line in enumerate(keys, canvas.rows - len(keys)):
        _put_keys(canvas, row, 0, line)
    if offer := app.offers.current(app.now()):
        _offer(app, offer, canvas)


def _title(app: App, canvas: Canvas) -> None:
    client = app.client
    canvas.fill(0, "banner")
    canvas.put(0, 1, "WORD QUIZZLE", "banner")
    where = app.say("private_server") if app.account else f"{client.host}:{client.port}"
    where += " (TLS)" if client.tls else ""
    canvas.area(0, 15, 1, canvas.columns - 16).right(0, f"{client.nick} @ {where}" if client.nick else where, "banner")
    if not (app.is_connected or app.tls_problem):
        canvas.centre(1, app.say("retrying" if app.has_failed else "connecting"), "bad" if app.has_failed else "dim")


def _offer(app: App, offer: Offer, canvas: Canvas) -> None:
    text = app.say(offer.key, **offer.details)
    columns = max(32, width(text) + 4)
    countdown = f"{math.ceil(offer.expires - app.now())} s"
    inside = canvas.area(0, max(0, canvas.columns - columns), 4, columns).box(countdown)
    inside.put(0, 0, text, "warning")
    actions = [Action("f2", "accept"), Action("f3", "decline")] if offer.yes else [Action("f3", "cancel")]
    _put_keys(inside, 1, 0, _key_lines(app, actions, inside.columns)[0])


def _key_lines(app: App, actions: list[Action], columns: int) -> list[list[tuple[str, str]]]:
    lines: list[list[tuple[str, str]]] = [[]]
    used = 0
    for action in actions:
        key = MESSAGES[app.language].get(f"keycap.{action.key}", action.key)
        label = say(app.language, f"key.{action.label}")
        needed = width(key) + width(label) + 3
        if used + needed > columns:
            lines.append([])
            used = 0
        lines[-1].append((key, label))
        used += needed
    return lines


def _put_keys(canvas: Canvas, row: int, column: int, keys: list[tuple[str, str]]) -> None:
    for key, label in keys:
        column = canvas.put(row, canvas.put(row, column, key, "accent") + 1, label) + 2
