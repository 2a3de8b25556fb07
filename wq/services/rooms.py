"""Opening, finding and setting up TypeChallenge rooms."""

from collections.abc import Sequence
from heapq import nsmallest
from random import Random

from wq.catalogue import english_term
from wq.domain.refusal import Refusal, require_within
from wq.domain.replies import OK, About, Reply
from wq.domain.terms import Language, Level
from wq.domain.typechallenge.messages import (
    InRoom,
    Invite,
    RoomList,
    Rooms,
    RoundSettings,
    Setup,
    Typing,
    TypingInvited,
)
from wq.domain.typechallenge.modes import MODES
from wq.domain.typechallenge.room import Room
from wq.domain.typechallenge.words import typing_words
from wq.domain.words import Selection
from wq.services.ids import new_id
from wq.services.library import Library
from wq.services.lookups import online_friend, own_account
from wq.services.matches import Match, Matches
from wq.services.players import Players
from wq.services.session import Session, handles
from wq.services.store.interface import Store

MOST_LISTED = 50


class TypingRooms:
    """A player is in at most one room, which lasts while anyone is in it."""

    def __init__(self, random: Random, store: Store, players: Players, matches: Matches, library: Library) -> None:
        self._random, self._store, self._players, self._matches = random, store, players, matches
        self._library = library
        self._rooms: dict[int, tuple[Match, Room]] = {}
        self._pools: dict[tuple[Selection, Language], Sequence[str]] = {}

    @handles(Typing)
    async def enter(self, session: Session, command: Typing) -> InRoom:
        account = await own_account(self._store, session)
        nick = account.nick
        if command.room is None:
            match, room = self._open(nick, command)
        elif command.room in self._rooms:
            match, room = self._rooms[command.room]
        else:
            raise Refusal("no_room")
        if nick in room.players:
            self._matches.advance(match, lambda now: room.reconnect(nick, now))
        else:
            room.require_space()
            self._matches.admit(match, nick, lambda now: room.join(nick, account.totals, now))
        return InRoom(room.number)

    @handles(Rooms)
    def listing(self, session: Session, command: Rooms) -> RoomList:
        """Those about to start come first."""
        shared = (room.summary() for _, room in self._rooms.values() if room.settings.mode != "solo")
        return RoomList(nsmallest(MOST_LISTED, shared, key=lambda room: (room.running, -room.players)))

    @handles(Invite)
    async def invite(self, session: Session, command: Invite) -> About:
        friend = await online_friend(self._store, self._players, session, command.nick)
        _, room = self._room_of(session.nick)
        if friend in room.players:
            raise Refusal("bad_request", "in_room", nick=friend)
        if self._matches.is_busy(friend):
            raise Refusal("busy", nick=friend)
        room.require_space()
        self._players.tell(friend, TypingInvited(room.number, session.nick, room.settings.mode))
        return About(friend)

    @handles(Setup)
    def setup(self, session: Session, command: Setup) -> Reply:
        match, room = self._room_of(session.nick)
        old = room.settings
        level, topic = command.level or old.selection.level, command.topic or old.selection.topic
        settings = RoundSettings(
            command.mode or old.mode,
            command.language or old.language,
            self._selection(None if level == "any" else level, None if english_term(topic or "") == "any" else topic),
            old.goal if command.goal is None else require_within("goal", command.goal, 10, 5000),
        )
        pool = self._pool(settings)
        self._matches.advance(match, lambda now: room.configure(session.nick, settings, pool, now))
        return OK

    def _open(self, nick: str, command: Typing) -> tuple[Match, Room]:
        self._matches.require_free(nick)
        selection = self._selection(command.level, command.topic)
        settings = RoundSettings(command.mode or "solo", command.language or "it", selection)
        room = Room(self._free_number(), settings, self._pool(settings), self._random, new_id)
        self._rooms[room.number] = Match(room, on_end=lambda: self._rooms.pop(room.number)), room
        return self._rooms[room.number]

    def _selection(self, level: Level | None, topic: str | None) -> Selection:
        """In a typed line, a misspelt mode lands in `topic`."""
        try:
            return self._library.selection(level, topic, needed=1)
        except Refusal as refusal:
            if isinstance(choices := refusal.details.get("choices"), list):
                raise Refusal("unknown_topic", "or_mode", typed=topic, choices=[*MODES, *choices]) from None
            raise

    def _free_number(self) -> int:
        while (number := self._random.randrange(1000, 10_000 + 10 * len(self._rooms))) in self._rooms:
            pass
        return number

    def _room_of(self, nick: str) -> tuple[Match, Room]:
        match = self._matches.match_of(nick)
        if match is None or not isinstance(match.game, Room):
            raise Refusal("not_playing", "room")
        return match, match.game

    def _pool(self, settings: RoundSettings) -> Sequence[str]:
        key = settings.selection, settings.language
        if key not in self._pools:
            self._pools[key] = typing_words(self._library.entries(settings.selection), settings.language)
        if not self._pools[key]:
            raise Refusal("too_few_words", needed=1)
        return self._pools[key]
