"""The wording of what happens outside games."""

from datetime import UTC, datetime
from itertools import groupby

import msgspec
from attrs import asdict

from wq.catalogue import say
from wq.domain.events import Presence
from wq.domain.replies import (
    CommandHelp,
    Exported,
    Friend,
    FriendList,
    LoggedIn,
    Menu,
    PastGames,
    Scorecard,
    Standings,
    TopicList,
)
from wq.domain.vocabulary import BY_NAME
from wq.text.parsing import choices
from wq.text.voice import Lines, Voice, wording

_USAGE_WIDTH = 32


@wording
def _logged_in(voice: Voice, message: LoggedIn) -> Lines:
    return [voice.say("logged_in", nick=message.nick), voice.say("token", token=message.token)]


@wording
def _menu(voice: Voice, message: Menu) -> Lines:
    if len(message.commands) == 1:
        return _one_command(voice, message.commands[0])
    lines = []
    for group, commands in groupby(message.commands, lambda command: command.group):
        lines.append(say(voice.language, f"group.{group}"))
        for command in commands:
            if len(command.usage) > _USAGE_WIDTH:
                lines += [f"  {command.usage}", f"  {'':{_USAGE_WIDTH}}  {command.summary}"]
            else:
                lines.append(f"  {command.usage:{_USAGE_WIDTH}}  {command.summary}")
    return [*lines, voice.say("menu_footer")]


def _one_command(voice: Voice, command: CommandHelp) -> Lines:
    row = BY_NAME[command.name]
    notes = [f"{command.summary}."]
    for argument in (each for each in row.arguments if each.listed and choices(each)):
        notes.append(f"{argument.name.upper()}: {', '.join(map(voice.term, choices(argument)))}")
    if any(argument.secret for argument in row.arguments):
        notes.append(voice.say("asks_password"))
    if row.tabular:
        notes.append(voice.say("as_json"))
    if command.aliases:
        notes.append(voice.say("aliases", aliases=", ".join(command.aliases)))
    return [command.usage, *(f"  {note}" for note in notes)]


@wording
def _presence(voice: Voice, message: Presence) -> Lines:
    return [voice.say("online" if message.online else "offline", nick=message.nick)]


def status_of(friend: Friend) -> str:
    return "offline" if not friend.online else "busy" if friend.busy else "online"


@wording
def _friends(voice: Voice, message: FriendList) -> Lines:
    rows = [(friend.nick, voice.label(status_of(friend))) for friend in message.friends]
    lines = voice.table("nick status", rows) if rows else [voice.say("no_friends")]
    return [*lines, voice.say("blocked", nicks=", ".join(message.blocked))] if message.blocked else lines


@wording
def _standings(voice: Voice, message: Standings) -> Lines:
    return voice.table("rank nick score", [(place.rank, place.nick, place.score) for place in message.ranking])


@wording
def _past_games(voice: Voice, message: PastGames) -> Lines:
    rows = [
        (
            f"{datetime.fromtimestamp(recap.ended, UTC):%Y-%m-%d %H:%M}",
            voice.label(recap.game),
            ", ".join(recap.others),
            voice.label(recap.outcome),
            recap.score,
        )
        for recap in message.games
    ]
    return voice.table("when game against outcome score", rows) if rows else [voice.say("no_games")]


@wording
def _topics(voice: Voice, message: TopicList) -> Lines:
    rows = sorted((voice.term(topic.name), topic.words) for topic in message.topics)
    return voice.table("topic words", rows) if rows else [voice.say("no_topics")]


@wording
def _scorecard(voice: Voice, message: Scorecard) -> Lines:
    lines = [voice.say("score", score=message.score, duels=message.duels, duels_won=message.duels_won)]
    lines += [
        voice.say("typing_best", mode=voice.term(each.mode), score=each.score, wpm=each.wpm) for each in message.typing
    ]
    return [*lines, voice.say("dungeon_record", **asdict(message.dungeon))] if message.dungeon else lines


@wording
def _exported(voice: Voice, message: Exported) -> Lines:
    lines = msgspec.json.format(msgspec.json.encode(message.data)).decode().split("\n")
    return [*lines, voice.say("export_more")] if message.more else lines
