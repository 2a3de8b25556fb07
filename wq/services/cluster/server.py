"""The server of one node among several."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from attrs import evolve
from twisted.internet.task import deferLater

from wq.domain.accounts import Account
from wq.domain.refusal import Refusal
from wq.services.challenges import Challenges
from wq.services.cluster.away import Away
from wq.services.cluster.challenges import ClusterChallenges
from wq.services.cluster.guests import Guests
from wq.services.cluster.node import RETRY_SECONDS, Node
from wq.services.cluster.pushes import ClusterPushes
from wq.services.cluster.reach import ClusterReach
from wq.services.cluster.routing import ROOMS_A_NODE, Router
from wq.services.pushes import Pushes
from wq.services.reach import Reach
from wq.services.server import Adapters, Server
from wq.settings import Settings

_CUT_OFF = "cluster_unavailable"


class ClusterServer(Server):
    def __init__(self, settings: Settings, adapters: Adapters, node: Node) -> None:
        self._node, self._store = node, adapters.store
        self._out_of_touch: list[str] = []
        super().__init__(settings, adapters)
        local = self.entrance
        # A guest's home has checked the rate, and nothing is sent on from here.
        self._guests.entrance = evolve(local, commands_per_second=0)
        self.entrance = evolve(
            local, handlers=Router(node, self._away, self.matches, self.rooms, local.handlers).handlers()
        )
        self._reach.on_moved += [self.pushes.forget, self.challenges.cancel_all]
        self.matches.closed_by = _CUT_OFF
        node.on_joined.insert(0, self._joined)
        node.on_joined.append(self._catch_up)
        node.on_cut_off.insert(0, self._cut_off)

    def stop(self) -> None:
        """A game at another node goes on, and its player can come back to it."""
        for nick in self._away.nicks():
            self.players.expel(nick, "server_stopping")
        super().stop()

    def _make_pushes(self) -> Pushes:
        return ClusterPushes(self._clock, self.players, self._node)

    def _make_reach(self) -> Reach:
        self._guests = Guests(self._node, self.players, self.matches)
        self._away = Away(self._clock, self._node, self.players, self.matches)
        self._reach = ClusterReach(self._clock, self._node, self.players, self.matches, self._guests, self._away)
        return self._reach

    def _make_challenges(self, *arguments: Any) -> Challenges:
        return ClusterChallenges(self._node, self._away, *arguments)

    async def _joined(self) -> None:
        self.rooms.first_number = self._node.slot * ROOMS_A_NODE
        if self.matches.closed_by == _CUT_OFF:
            self.matches.closed_by = None

    def _cut_off(self) -> None:
        """The others give this node up, so its results would be refused."""
        self.matches.closed_by = self.matches.closed_by or _CUT_OFF
        self._out_of_touch += self._away.nicks()
        self._away.abandon(_CUT_OFF)
        self.matches.abort_all("node_lost")

    async def _catch_up(self) -> None:
        """Beside the heartbeat, which must not wait for other nodes."""
        nicks, self._out_of_touch = self._out_of_touch, []
        for nick in nicks:
            self._node.run_errand(self._return_to_game(nick))
        self._node.run_errand(self._expel_unwelcome())

    async def _return_to_game(self, nick: str) -> None:
        if self.players.is_online(nick):
            await self._reach.find_game(nick)
            if self._away.venue_of(nick):
                (self.matches.reconnect if self.players.is_online(nick) else self.matches.disconnect)(nick)

    async def _expel_unwelcome(self) -> None:
        """News of a ban, a kick, a new password or a deletion does not reach a node that is cut off."""
        before = self.players.tokens()
        accounts = {account.nick: account for account in await self._accounts_of(list(before))}
        for nick, digest in before.items() & self.players.tokens().items():
            account = accounts.get(nick)
            if account is None or account.banned:
                self.players.expel(nick, "banned" if account else "account_deleted")
            elif all(token.digest != digest for token in account.tokens):
                self.players.expel(nick, "kicked")

    async def _accounts_of(self, nicks: list[str]) -> Sequence[Account]:
        """What cut this node off may have taken the database away too."""
        while self._node.is_joined:
            with suppress(Refusal):
                return await self._store.accounts(nicks)
            await deferLater(self._clock, RETRY_SECONDS)
        raise Refusal(_CUT_OFF)
