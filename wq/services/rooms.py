"""Opening, finding and setting up TypeChallenge rooms."""

from collections.abc import Iterable, Sequence
from heapq import nsmallest
from random import Random
from weakref import WeakKeyDictionary

from attrs import evolve

from wq.catalogue import english_term
from wq.domain.accounts import Account
from wq.domain.refusal import Refusal, require_within
from wq.domain.replies import OK, About, Reply
from wq.domain.school.pupils import list_owners, may_meet, may_use_list
from wq.domain.terms import Language
from wq.domain.typechallenge.messages import (
    InRoom,
    Invite,
    RoomList,
    Rooms,
    RoomSummary,
    RoundSettings,
    Setup,
    Typing,
    TypingInvited,
)
from wq.domain.typechallenge.modes import MODES
from wq.domain.typechallenge.room import Room
from wq.domain.typechallenge.words import typing_words
from wq.domain.words import Selection, WordList
from wq.services.ids import new_id
from wq.services.library import Library, Source
from wq.services.lookups import friend_named, own_account
from wq.services.matches import Match, Matches
from wq.services.reach import Reach
from wq.services.session import Session, handles
from wq.services.store.interface import Store

MOST_LISTED = 50

_POOLS: WeakKeyDictionary[WordList, dict[tuple[Selection, Language], Sequence[str]]] = WeakKeyDictionary()


class TypingRooms:
    """A player is in at most one room, which lasts while anyone is in it."""

    def __init__(self, random: Random, store: Store, reach: Reach, matches: Matches, library: Library) -> None:
        self._random, self._store, self._reach, self._matches = random, store, reach, matches
        self._library = library
        self.first_number = 0
        self._rooms: dict[int, tuple[Match, Room]] = {}
        self._accounts: dict[str, Account] = {}
        """Of those who are in a room, as they were when they came in."""
        matches.on_unseated.append(lambda nick: self._accounts.pop(nick, None))

    @handles(Typing)
    async def enter(self, session: Session, command: Typing) -> InRoom:
        account = await own_account(self._store, session)
        nick = account.nick
        if command.room is None:
            source = await self._source(account, Selection(command.level, command.topic, command.list))
            await own_account(self._store, session)
            match, room = self._open(nick, command, source)
        elif command.room in self._rooms:
            match, room = self._rooms[command.room]
        else:
            raise Refusal("no_room")
        if nick in room.players:
            self._matches.advance(match, lambda now: room.reconnect(nick, now))
        elif not self._is_open_to(room, account):
            raise Refusal("no_room", "of_class")
        else:
            room.require_space()
            self._matches.admit(match, nick, lambda now: room.join(nick, account.totals, now))
            self._accounts[nick] = account
        return InRoom(room.number)

    @handles(Rooms)
    async def listing(self, session: Session, command: Rooms) -> RoomList:
        return self.open_rooms(await self.seeker(session))

    async def seeker(self, session: Session) -> Account:
        """Without secrets, since it may go to another node."""
        return evolve(await own_account(self._store, session), password_hash="", tokens=())

    def open_rooms(self, seeker: Account) -> RoomList:
        shared = (room for _, room in self._rooms.values() if room.settings.mode != "solo")
        return most_inviting(room.summary() for room in shared if self._is_open_to(room, seeker))

    @handles(Invite)
    async def invite(self, session: Session, command: Invite) -> About:
        friend = await friend_named(self._store, await own_account(self._store, session), command.nick)
        is_busy = (await self._reach.statuses([friend])).get(friend)
        if is_busy is None:
            raise Refusal("offline", nick=friend)
        _, room = self._room_of(session.nick)
        if friend in room.players:
            raise Refusal("bad_request", "in_room", nick=friend)
        if is_busy:
            raise Refusal("busy", nick=friend)
        room.require_space()
        self._reach.notify([friend], TypingInvited(room.number, session.nick, room.settings.mode))
        return About(friend)

    @handles(Setup)
    async def setup(self, session: Session, command: Setup) -> Reply:
        account = await own_account(self._store, session)
        old = self._room_of(account.nick)[1].settings
        level = command.level or old.selection.level
        topic, list_name = (
            _unless_any(command.topic or old.selection.topic),
            _unless_any(command.list or old.selection.list),
        )
        source = await self._source(account, Selection(None if level == "any" else level, topic, list_name))
        goal = old.goal if command.goal is None else require_within("goal", command.goal, 10, 5000)
        settings = RoundSettings(command.mode or old.mode, command.language or old.language, source.selection, goal)
        match, room = self._room_of(account.nick)
        for nick in room.players:
            if not may_use_list(list_owners(self._accounts[nick]), source.selection.list) and nick != account.nick:
                raise Refusal("not_classmates", "list", nick=nick)
        self._matches.advance(match, lambda now: room.configure(account.nick, settings, _pool(source, settings), now))
        return OK

    def _is_open_to(self, room: Room, account: Account) -> bool:
        """A class's words, and the accounts that its teacher made, stay among classmates."""
        return may_use_list(list_owners(account), room.settings.selection.list) and all(
            may_meet(account, self._accounts[nick]) or nick in account.friends for nick in room.players
        )

    def _open(self, nick: str, command: Typing, source: Source) -> tuple[Match, Room]:
        self._matches.require_free(nick)
        settings = RoundSettings(command.mode or "solo", command.language or "it", source.selection)
        room = Room(self._free_number(), settings, _pool(source, settings), self._random, new_id)
        self._rooms[room.number] = Match(room, on_end=lambda: self._rooms.pop(room.number)), room
        return self._rooms[room.number]

    async def _source(self, account: Account, wanted: Selection) -> Source:
        """In a typed line, a misspelt mode lands in `topic`."""
        try:
            return await self._library.source(account, wanted, needed=1)
        except Refusal as refusal:
            if isinstance(choices := refusal.details.get("choices"), list):
                raise Refusal("unknown_topic", "or_mode", typed=wanted.topic, choices=[*MODES, *choices]) from None
            raise

    def _free_number(self) -> int:
        while (
            number := self.first_number + self._random.randrange(1000, 10_000 + 10 * len(self._rooms))
        ) in self._rooms:
            pass
        return number

    def _room_of(self, nick: str) -> tuple[Match, Room]:
        match = self._matches.match_of(nick)
        if match is None or not isinstance(match.game, Room):
            raise Refusal("not_playing", "room")
        return match, match.game


def most_inviting(rooms: Iterable[RoomSummary]) -> RoomList:
    """Those about to start come first."""
    return RoomList(nsmallest(MOST_LISTED, rooms, key=lambda room: (room.running, -room.players)))


def _unless_any(typed: str | None) -> str | None:
    return None if english_term(typed or "") == "any" else typed


def _pool(source: Source, settings: RoundSettings) -> Sequence[str]:
    """Worked out once for as long as the list is in memory."""
    pools, key = _POOLS.setdefault(source.words, {}), (settings.selection, settings.language)
    if key not in pools:
        pools[key] = typing_words(source.pool, settings.language)
    if not pools[key]:
        raise Refusal("too_few_words", needed=1)
    return pools[key]
