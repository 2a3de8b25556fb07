"""The home screen."""

import textwrap

from wq.client.terminal.canvas import Canvas, Style
from wq.client.terminal.screens.home import HomeScreen
from wq.client.terminal.views.parts import OUTCOME_STYLES, visible
from wq.text.lobby import status_of

_STATUS_STYLES: dict[str, Style] = {"online": "good", "busy": "warning", "offline": "dim"}


def home(screen: HomeScreen, canvas: Canvas) -> None:
    app, half, upper = screen.app, canvas.columns // 2, (canvas.rows + 1) // 2
    _friends(screen, canvas.area(0, 0, upper, half).box(app.say("friends")))
    _ranking(screen, canvas.area(0, half, upper, canvas.columns).box(app.say(f"ranking_{screen.board}")))
    _games(screen, canvas.area(upper, 0, canvas.rows, canvas.columns).box(app.say("recent_games")))


def _friends(screen: HomeScreen, canvas: Canvas) -> None:
    if not screen.friends:
        canvas.lines(0, textwrap.wrap(screen.app.say("no_friends"), canvas.columns), "dim")
    for row, at in enumerate(visible(len(screen.friends), screen.position, canvas.rows)):
        friend, is_selected = screen.friends[at], at == screen.position
        style = _STATUS_STYLES[status_of(friend)]
        canvas.put(row, 0, "●" if friend.online else "○", style)
        canvas.put(row, 2, friend.nick, "selected" if is_selected else "plain")
        canvas.right(row, " " + screen.app.voice.label(status_of(friend)), style)


def _ranking(screen: HomeScreen, canvas: Canvas) -> None:
    own = next((at for at, place in enumerate(screen.ranking) if place.nick == screen.app.client.nick), 0)
    for row, at in enumerate(visible(len(screen.ranking), own, canvas.rows)):
        place = screen.ranking[at]
        style: Style = "accent" if at == own else "plain"
        canvas.put(row, 0, f"{place.rank:>2}  {place.nick}", style)
        canvas.right(row, f" {place.score}", style)


def _games(screen: HomeScreen, canvas: Canvas) -> None:
    voice = screen.app.voice
    if not screen.games:
        canvas.put(0, 0, voice.say("no_games"), "dim")
    for row, game in enumerate(screen.games[: canvas.rows]):
        canvas.put(row, 0, voice.label(game.game))
        canvas.put(row, 13, voice.label(game.outcome), OUTCOME_STYLES.get(game.outcome, "plain"))
        canvas.put(row, 24, ", ".join(game.others), "dim")
        canvas.right(row, f" {game.score}")
