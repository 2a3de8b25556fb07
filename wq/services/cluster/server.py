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
        self._node = node
        super().__init__(settings, adapters)
        local = self.entrance
        # A guest's home has checked the rate, and nothing is sent on from here.
        self._guests.entrance = evolve(local, commands_per_second=0)
        self.entrance = evolve(local, handlers=Router(node, self._away, self.rooms, local.handlers).handlers())
        self._reach.on_moved += [self.pushes.forget, self.challenges.cancel_all]
        self.matches.closed_by = _CUT_OFF
        node.on_joined.insert(0, self._joined)
        node.on_cut_off.insert(0, self._cut_off)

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
        self.matches.abort_all("node_lost")
