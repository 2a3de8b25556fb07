"""A challenge between two nodes is kept at both, and its duel is played at the challenger's."""

from collections.abc import Awaitable
from typing import Any

from wq.domain.commands import Accept
from wq.domain.events import ChallengeEnded
from wq.domain.refusal import Refusal
from wq.domain.replies import About
from wq.domain.terms import ChallengeEnding
from wq.services.challenges import Challenges, Pending
from wq.services.cluster.away import Away
from wq.services.cluster.messages import Offer, Retract
from wq.services.cluster.node import Node
from wq.services.library import Source
from wq.services.session import Session


class ClusterChallenges(Challenges):
    def __init__(self, node: Node, away: Away, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._node, self._away = node, away
        self._other_node: dict[Pending, str] = {}
        node.bus.on(Offer, self._offered)
        node.bus.on(Retract, self._retracted)
        node.on_death.append(lambda dead: self._cancel([each for each, at in self._other_node.items() if at == dead]))
        node.on_cut_off.append(lambda: self._cancel(list(self._other_node)))

    async def _issue(self, nick: str, friend: str, source: Source) -> Pending:
        homes = {} if self._players.is_online(friend) else await self._node.leases.homes([friend])
        if not self._players.is_online(nick):
            raise Refusal("not_logged_in")
        if not homes:
            return await super()._issue(nick, friend, source)
        [home] = homes
        self._require_room(nick, friend)
        pending = self._open(self._new_id(), nick, friend, source.selection, source)
        self._other_node[pending] = home
        try:
            await self._node.bus.call(home, Offer(pending.id, nick, friend, source.selection), type(None))
        except Refusal:
            if pending in self._other_node:
                self._remove(pending)
            raise
        return pending

    def _accept(self, session: Session, pending: Pending) -> About | Awaitable[About]:
        if pending.source is not None:
            return super()._accept(session, pending)
        self._matches.require_free(session.nick)
        venue = self._other_node[pending]
        self._remove(pending)
        return self._away.visit(session, venue, Accept(pending.challenger))

    def _end(self, pending: Pending, reason: ChallengeEnding) -> None:
        if pending in self._other_node:
            self._node.bus.send(self._other_node[pending], Retract(pending.id, pending.challenger, reason))
            self._end_here(pending, reason)
        else:
            super()._end(pending, reason)

    def _end_here(self, pending: Pending, reason: ChallengeEnding) -> None:
        """The other player hears from their own home, even if they are a guest here."""
        self._remove(pending)
        own, other = pending.challenger, pending.challenged
        if pending.source is None:
            own, other = other, own
        self._players.tell(own, ChallengeEnded(pending.id, reason, other))

    def _remove(self, pending: Pending) -> None:
        self._other_node.pop(pending, None)
        super()._remove(pending)

    def _new_id(self) -> int:
        return super()._new_id() * 1000 + self._node.slot

    def _offered(self, node: str, offer: Offer) -> None:
        self._require_available(offer.challenged)
        pending = self._open(offer.id, offer.challenger, offer.challenged, offer.selection, None)
        self._other_node[pending] = node
        self._pushes.deliver(pending.challenged, pending.event(self._seconds))

    def _retracted(self, node: str, message: Retract) -> None:
        for pending in self._sent(message.challenger, None):
            if pending.id == message.id:
                self._end_here(pending, message.reason)

    def _cancel(self, lost: list[Pending]) -> None:
        for pending in lost:
            self._end(pending, "cancelled")
