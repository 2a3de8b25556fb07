"""The home screen."""

import textwrap

from wq.client.terminal.canvas import Canvas, Style
from wq.client.terminal.screens.home import HomeScreen
from wq.client.terminal.views.parts import OUTCOME_STYLES, visible
from wq.text.lobby import status_of

_STATUS_STYLES: dict[str, Style] = {"online": "good", "busy": "warning", "offline": "dim"}


def home(screen: HomeScreen, canvas: Canvas) -> None:
    app, half, upper = screen.app, canvas.columns // 2, (canvas.rows + 1) // 2
    title = "friends_and_class" if screen.classmates else "alone" if app.account and not screen.people else "friends"
    _people(screen, canvas.area(0, 0, upper, half).box(app.say(title)))
    _ranking(screen, canvas.area(0, half, upper, canvas.columns).box(app.say(f"ranking_{screen.board}")))
    _games(screen, canvas.area(upper, 0, canvas.rows, canvas.columns).box(app.say("recent_games")))


def _people(screen: HomeScreen, canvas: Canvas) -> None:
    app = screen.app
    if not screen.people:
        canvas.lines(0, textwrap.wrap(app.say("about_alone" if app.account else "no_friends"), canvas.columns), "dim")
    for row, at in enumerate(visible(len(screen.people), screen.position, canvas.rows)):
        friend, is_selected = screen.people[at], at == screen.position
        style = _STATUS_STYLES[status_of(friend)]
        canvas.put(row, 0, "●" if friend.online else "○", style)
        after = canvas.put(row, 2, friend.nick, "selected" if is_selected else "plain")
        canvas.put(row, after + 1, "" if friend in screen.friends else app.say("classmate"), "dim")
        canvas.right(row, " " + app.voice.label(status_of(friend)), style)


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
