"""The server of one node among several."""

from typing import Any

from attrs import evolve

from wq.services.challenges import Challenges
from wq.services.cluster.away import Away
from wq.services.cluster.challenges import ClusterChallenges
from wq.services.cluster.guests import Guests
from wq.services.cluster.node import Node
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
        """News of a ban or a deletion does not reach a node that is cut off."""
        nicks = list(self.players)
        accounts = {account.nick: account for account in await self._store.accounts(nicks)}
        for nick in nicks:
            if nick not in accounts or accounts[nick].banned:
                self.players.expel(nick, "banned" if nick in accounts else "account_deleted")
