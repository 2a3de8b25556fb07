"""The wording of TypeChallenge, for a terminal that cannot move words."""

import math

from wq.domain.typechallenge import messages
from wq.domain.typechallenge.messages import RoundSettings, TypingRoom
from wq.domain.typechallenge.words import typed_key
from wq.text.voice import Lines, Voice, wording


def settings_line(voice: Voice, settings: RoundSettings) -> str:
    goal = [voice.say("goal", goal=settings.goal)] if settings.mode == "race" else []
    return ", ".join(
        [voice.term(settings.mode), voice.term(settings.language), *voice.choice(settings.selection), *goal]
    )


def members_table(voice: Voice, room: TypingRoom) -> Lines:
    """With only the columns that the mode uses."""
    columns = {"teams": 4, "battle": 3}.get(room.settings.mode, 2)
    rows = [
        (
            each.nick,
            voice.label(f"state_{each.state}"),
            "-" if each.handicap is None else f"{each.handicap}%",
            each.team,
        )
        for each in room.members
    ]
    return voice.table(" ".join(["nick", "status", "handicap", "team"][:columns]), [row[:columns] for row in rows])


def tallies_table(voice: Voice, ended: messages.TypingEnded) -> Lines:
    rows = [(each.nick, each.score, each.wpm, f"{each.accuracy:.0%}") for each in ended.players]
    lines = voice.table("nick score wpm accuracy", rows)
    lines += [voice.say("unranked", nick=each.nick) for each in ended.players if not each.ranked]
    lines += [voice.say("personal_best", nick=nick) for nick in ended.bests]
    winners = voice.say("winners", nicks=", ".join(ended.winners))
    return [*lines, winners if ended.winners else voice.say("lasted", seconds=ended.seconds)]


@wording
def _in_room(voice: Voice, message: messages.InRoom) -> Lines:
    voice.is_typing = False  # An aborted round has no ending of its own.
    return []


@wording
def _rooms(voice: Voice, message: messages.RoomList) -> Lines:
    return [*rooms_table(voice, message.rooms), voice.say("join_hint")] if message.rooms else [voice.say("no_rooms")]


def rooms_table(voice: Voice, rooms: list[messages.RoomSummary]) -> Lines:
    rows = [
        (
            each.room,
            voice.term(each.mode),
            voice.term(each.language),
            each.host,
            each.players,
            voice.label("state_running" if each.running else "open"),
        )
        for each in rooms
    ]
    return voice.table("room mode words host players status", rows)


@wording
def _invited(voice: Voice, message: messages.TypingInvited) -> Lines:
    return [voice.say("invited", nick=message.from_, mode=voice.term(message.mode), room=message.room)]


@wording
def _room(voice: Voice, message: TypingRoom) -> Lines:
    if voice.is_typing:
        return []
    title = voice.say("room", room=message.room, settings=settings_line(voice, message.settings), host=message.host)
    return [title, *_members(voice, message), _what_next(voice, message)]


def _members(voice: Voice, room: TypingRoom) -> Lines:
    """One line where that will do, because it is printed again at every change."""
    mode = room.settings.mode
    if mode == "teams" or (mode == "battle" and any(each.handicap is not None for each in room.members)):
        return members_table(voice, room)
    states = (f"{each.nick} ({voice.label(f'state_{each.state}')})" for each in room.members)
    return [", ".join(states)] if len(room.members) > 1 else []


def _what_next(voice: Voice, room: TypingRoom) -> str:
    if room.running:
        return voice.say("round_is_on")
    if room.seconds is not None:
        unready = ", ".join(each.nick for each in room.members if each.state == "settings")
        return voice.say("waiting_for", nicks=unready, seconds=math.ceil(room.seconds))
    if len(room.members) == 1 and room.settings.mode != "solo":
        return voice.say("needs_company", room=room.room)
    return voice.say("lobby_hint")


@wording
def _left(voice: Voice, message: messages.TypingLeft) -> Lines:
    voice.is_typing = False
    return [voice.say("removed_idle")] if message.reason == "idle" else []


@wording
def _clock(voice: Voice, message: messages.TypingClock) -> Lines:
    return []


@wording
def _started(voice: Voice, message: messages.TypingStarted) -> Lines:
    voice.is_typing = True
    return [voice.say("typing_started", lives=message.lives), voice.say("slash_hint")]


@wording
def _word(voice: Voice, message: messages.TypingWord) -> Lines:
    line = voice.say("typing_word", word=_with_plain_spelling(message.word), seconds=math.ceil(message.ms / 1000))
    return [f"{line} {voice.say('sent_by', nick=message.from_)}" if message.from_ else line]


def _with_plain_spelling(word: str) -> str:
    """For keyboards with no accents."""
    plain = typed_key(word)
    return f"{word} / {plain}" if plain.isascii() and not word.isascii() else word


@wording
def _typed(voice: Voice, message: messages.Typed) -> Lines:
    return [voice.say("hit", score=message.score) if message.hit else voice.say("no_hit")]


@wording
def _missed(voice: Voice, message: messages.TypingMissed) -> Lines:
    voice.is_typing = message.lives > 0
    return [voice.say("missed" if message.lives else "missed_last", word=message.word, lives=message.lives)]


@wording
def _standings(voice: Voice, message: messages.TypingStandings) -> Lines:
    """A typist is only told who is out: more would bury their words."""
    if voice.is_typing:
        return [voice.say("is_out", nick=each.nick) for each in message.players if not each.lives]
    figures = (
        voice.say("standing", nick=each.nick, score=each.score, lives=each.lives, wpm=each.wpm)
        for each in message.players
    )
    return [" | ".join(figures)]


@wording
def _ended(voice: Voice, message: messages.TypingEnded) -> Lines:
    voice.is_typing = False
    return ["", *tallies_table(voice, message), ""]
