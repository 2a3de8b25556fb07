"""Challenge pushes where a player's datagrams reach another node than their connection does."""

from typing import Any, NamedTuple, cast

from twisted.internet.interfaces import IReactorTime

from wq.domain.events import Challenged
from wq.services.cluster.messages import Heard, Push, Tell
from wq.services.cluster.node import Node
from wq.services.players import Players
from wq.services.pushes import Pushes


class _Via(NamedTuple):
    node: str
    address: list[Any]


class ClusterPushes(Pushes):
    """A token starts with its home's name. A push leaves by the node that heard the player, as a NAT expects."""

    def __init__(self, clock: IReactorTime, players: Players, node: Node) -> None:
        super().__init__(clock, players)
        self._node = node
        node.bus.on(Heard, lambda via, heard: self.heard(heard.token, _Via(via, heard.address), heard.confirmed))
        node.bus.on(Push, lambda _, push: self._push(cast(Challenged, push.challenged.event()), tuple(push.address)))

    def heard(self, token: str, address: Any, confirmed: int | None) -> None:
        home = token.partition(".")[0]
        if home in self._node.others:
            self._node.bus.send(home, Heard(token, list(address), confirmed))
        else:
            super().heard(token, address, confirmed)

    def _new_token(self) -> str:
        return f"{self._node.bus.me}.{super()._new_token()}"

    def _push(self, event: Challenged, address: Any) -> None:
        if isinstance(address, _Via):
            self._node.bus.send(address.node, Push(Tell.of([], event), address.address))
        else:
            super()._push(event, address)
