"""Which commands run at another node."""

from collections.abc import Awaitable, Mapping
from functools import partial

from attrs import frozen

from wq.domain.commands import Leave, Quick
from wq.domain.refusal import Refusal
from wq.domain.replies import Queued, Reply
from wq.domain.school.messages import EndRound
from wq.domain.table import Command, Move
from wq.domain.typechallenge.messages import Invite, RoomList, Rooms, Setup, Typing
from wq.services.cluster.away import Away
from wq.services.cluster.leases import slot_of
from wq.services.cluster.messages import ListRooms
from wq.services.cluster.node import Node
from wq.services.cluster.reach import answers
from wq.services.matches import Matches
from wq.services.quick import PATIENCE_SECONDS
from wq.services.rooms import TypingRooms, most_inviting
from wq.services.session import Handler, Session

ROOMS_A_NODE = 1_000_000
"""A room's number is its node's slot times this, plus its number there."""


@frozen
class Router:
    _node: Node
    _away: Away
    _matches: Matches
    _rooms: TypingRooms
    _local: Mapping[type, Handler]

    def handlers(self) -> dict[type, Handler]:
        self._node.bus.on(ListRooms, lambda _, message: self._rooms.open_rooms(message.seeker))
        in_game = {
            kind: partial(self._at_venue, handler)
            for kind, handler in self._local.items()
            if issubclass(kind, Move | Leave | Invite | Setup | EndRound)
        }
        return {**self._local, **in_game, Typing: self._typing, Rooms: self._all_rooms, Quick: self._quick}

    def _at_venue(self, local: Handler, session: Session, command: Command[Reply]) -> Reply | Awaitable[Reply]:
        return self._away.run(session, command) if self._away.venue_of(session.nick) else local(session, command)

    async def _typing(self, session: Session, command: Typing) -> Reply:
        if command.room is None or command.room // ROOMS_A_NODE == self._node.slot:
            return await self._at(self._node.bus.me, session, command)
        for node in await self._node.look_around():
            if slot_of(node) == command.room // ROOMS_A_NODE:
                return await self._at(node, session, command)
        raise Refusal("no_room")

    async def _all_rooms(self, session: Session, command: Rooms) -> RoomList:
        seeker = await self._rooms.seeker(session)
        calls = (self._node.bus.call(node, ListRooms(seeker), RoomList) for node in await self._node.look_around())
        return most_inviting(
            room for listed in [self._rooms.open_rooms(seeker), *await answers(calls)] for room in listed.rooms
        )

    async def _quick(self, session: Session, command: Quick) -> Reply:
        """The second of two goes to the node of the first."""
        self._matches.require_free(session.nick)
        leases, seconds = self._node.leases, int(PATIENCE_SECONDS)
        words = repr((command.level, command.topic, command.list, command.reverse)).casefold()
        waiting_at = await leases.meet(words, seconds)
        try:
            reply = await self._at(waiting_at or leases.me, session, command)
        except Refusal as refusal:
            if waiting_at and refusal.code in ("server_stopping", "cluster_unavailable"):
                return await self._quick(session, command)  # That node's trouble, and its notice is gone now.
            raise
        if waiting_at and isinstance(reply, Queued) and reply.seconds:
            leases.advertise(words, waiting_at, seconds)
        return reply

    async def _at(self, node: str, session: Session, command: Command[Reply]) -> Reply:
        if not session.nick:
            raise Refusal("not_logged_in")
        if node != self._node.bus.me:
            return await self._away.visit(session, node, command)
        outcome = self._local[type(command)](session, command)
        return outcome if isinstance(outcome, Reply) else await outcome
