"""Finding players on other nodes, and keeping each account on one."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection, Iterable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.interfaces import IReactorTime

from wq.domain.events import Event
from wq.domain.refusal import Refusal
from wq.services.cluster import messages
from wq.services.cluster.away import MOVING_SECONDS, Away
from wq.services.cluster.guests import Guests
from wq.services.cluster.node import Node
from wq.services.matches import Matches
from wq.services.players import Players
from wq.services.reach import Reach
from wq.services.timeouts import Timeout

_CLAIM_ATTEMPTS = 5
_RECLAIMED_AT_ONCE = 500

T = TypeVar("T")


async def answers(calls: Iterable[Deferred[T]]) -> list[T]:
    """Of those nodes that gave one."""
    return [answer for succeeded, answer in await DeferredList(list(calls), consumeErrors=True) if succeeded]


class ClusterReach(Reach):
    def __init__(
        self, clock: IReactorTime, node: Node, players: Players, matches: Matches, guests: Guests, away: Away
    ) -> None:
        super().__init__(players, matches)
        self._clock, self._node, self._bus, self._guests, self._away = clock, node, node.bus, guests, away
        self._claiming: Counter[str] = Counter()
        self._moving: dict[str, Timeout] = {}
        self.on_moved: list[Callable[[str], object]] = []
        self._bus.on(messages.Cede, self._cede)
        self._bus.on(messages.Statuses, lambda _, message: self._statuses_here(message.nicks))
        self._bus.on(messages.Expel, lambda _, message: players.expel(message.nick, message.code))
        self._bus.on(messages.Erase, lambda _, message: self._erase_here(message.nick))
        self._bus.on(messages.Clear, lambda _, message: self._clear_here(message.members))
        self._bus.on(messages.Summon, self._summoned)
        players.on_departure.append(self._release)
        players.on_arrival.append(self._end_move)
        guests.on_received.append(self._end_move)
        node.on_joined.append(self._reclaim)

    async def statuses(self, nicks: Collection[str]) -> dict[str, bool]:
        homes = await self._homes(nicks)
        calls = (self._bus.call(node, messages.Statuses(there), dict[str, bool]) for node, there in homes.items())
        return {
            nick: busy for found in [*await answers(calls), self._statuses_here(nicks)] for nick, busy in found.items()
        }

    def notify(self, nicks: Collection[str], event: Event) -> None:
        super().notify(nicks, event)
        self._send_home(nicks, lambda there: messages.Tell.of(there, event))

    def expel(self, nick: str, code: str) -> None:
        self._send_home([nick], lambda _: messages.Expel(nick, code))
        super().expel(nick, code)

    async def erase(self, nick: str) -> None:
        """At every node, since a match that the player has left still owes them a result."""
        await self._node.started()
        nodes = await self._node.look_around()
        self._erase_here(nick)
        await answers(self._bus.call(node, messages.Erase(nick), type(None)) for node in nodes)

    @asynccontextmanager
    async def claim(self, nick: str, takes_over: bool) -> AsyncIterator[None]:
        await self._node.started()
        leases = self._node.leases
        self._claiming[nick] += 1
        try:
            if not self._players.is_online(nick):
                await self._take(nick, takes_over)
            yield
        finally:
            self._claiming -= Counter([nick])
            if self._players.is_online(nick):
                if self._bus.me != leases.me:  # The node started over meanwhile, and did not reclaim this one.
                    self._node.run_errand(self._keep([nick]))
            elif nick not in self._claiming:
                if self._away.venue_of(nick):
                    self._matches.disconnect(nick)
                self._let_go(nick)

    async def find_game(self, nick: str) -> None:
        leases = self._node.leases
        if (venue := await leases.seat(nick)) not in ("", leases.me):
            with suppress(Refusal):  # The game is lost with its node.
                await self._away.find_again(venue, nick)

    async def call_in(self, members: Collection[str]) -> dict[str, bool]:
        clear = messages.Clear(list(members))
        self._clear_here(members)
        await answers(self._bus.call(node, clear, type(None)) for node in await self._node.look_around())
        calls = [
            self._bus.call(node, messages.Summon(there), tuple[str, list[messages.Visitor], list[str]])
            for node, there in (await self._homes(members)).items()
        ]
        statuses: dict[str, bool] = {}
        for home, visitors, busy in await answers(calls):
            statuses |= dict.fromkeys(busy, True)
            for visitor in visitors:
                if not self._players.is_online(visitor.nick):
                    self._guests.receive(home, visitor)
                    statuses[visitor.nick] = self._matches.is_busy(visitor.nick)
        return statuses | self._statuses_here(members)

    async def _homes(self, nicks: Collection[str]) -> dict[str, list[str]]:
        await self._node.started()
        elsewhere = [nick for nick in nicks if not self._players.is_online(nick)]
        return await self._node.leases.homes(elsewhere) if elsewhere else {}

    def _send_home(self, nicks: Collection[str], message: Callable[[list[str]], messages.Message]) -> None:
        async def send() -> None:
            for node, there in (await self._homes(nicks)).items():
                self._bus.send(node, message(there))

        self._node.run_errand(send())

    async def _take(self, nick: str, takes_over: bool) -> None:
        leases = self._node.leases
        for _ in range(_CLAIM_ATTEMPTS):
            [holder] = await leases.take_homes([nick])
            if holder == leases.me:
                break
            # A node that dies meanwhile has ceded too.
            if await answers([self._bus.call(holder, messages.Cede(nick, takes_over), bool)]) == [False]:
                raise Refusal("already_logged_in", "elsewhere", nick=nick)
        else:
            raise Refusal("already_logged_in", "elsewhere", nick=nick)
        if not self._players.is_online(nick):
            await self.find_game(nick)

    def _cede(self, new_home: str, message: messages.Cede) -> bool:
        nick = message.nick
        if nick in self._claiming or (self._players.is_online(nick) and not message.takes_over):
            return False
        if self._players.is_online(nick):
            self._players.dismiss(nick, "replaced")
            for observer in self.on_moved:
                observer(nick)
            self._begin_move(nick)
        self._node.leases.give_home(nick, new_home)
        return True

    def _begin_move(self, nick: str) -> None:
        def give_up() -> None:
            del self._moving[nick]
            self._matches.disconnect(nick)

        if self._away.venue_of(nick):
            self._away.hand_over(nick)
        elif self._matches.match_of(nick):
            self._note_seat(nick)
            self._moving[nick] = Timeout(self._clock, MOVING_SECONDS, give_up)

    def _end_move(self, nick: str) -> None:
        if timeout := self._moving.pop(nick, None):
            timeout.stop()

    def _summoned(self, venue: str, message: messages.Summon) -> tuple[str, list[messages.Visitor], list[str]]:
        statuses = self._statuses_here(message.members)
        busy = [nick for nick, is_busy in statuses.items() if is_busy or self._matches.closed_by]
        return self._bus.me, [self._away.send_for(venue, nick) for nick in statuses if nick not in busy], busy

    def _release(self, nick: str) -> None:
        """The seat is noted first, so that whoever takes the home finds the game."""
        if self._node.is_joined:
            self._note_seat(nick)
            self._let_go(nick)

    def _let_go(self, nick: str) -> None:
        if self._node.is_joined and nick not in self._claiming:
            self._node.leases.release("home", nick)

    def _note_seat(self, nick: str) -> None:
        match = self._matches.match_of(nick)
        if match and match.game.is_here:
            self._node.leases.note_seat(nick)

    async def _reclaim(self) -> None:
        """After this node was cut off, its players may have logged in elsewhere."""
        nicks = list(self._players)
        for start in range(0, len(nicks), _RECLAIMED_AT_ONCE):
            await self._keep(nicks[start : start + _RECLAIMED_AT_ONCE])

    async def _keep(self, nicks: list[str]) -> None:
        leases = self._node.leases
        for nick, holder in zip(nicks, await leases.take_homes(nicks), strict=True):
            if holder != leases.me:
                self._players.expel(nick, "replaced")
