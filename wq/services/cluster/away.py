"""The home's side: a stand-in for the game of each player whose match is at another node."""

from collections.abc import Awaitable
from itertools import count
from typing import Any

import msgspec
from twisted.internet.interfaces import IReactorTime

from wq.domain.game import Game, Mail
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.domain.table import Command, Move, R
from wq.domain.terms import Language
from wq.services.cluster.bus import Bus
from wq.services.cluster.messages import Look, Run, Seat, Step, Tell, Visitor
from wq.services.cluster.node import Node
from wq.services.matches import Match, Matches
from wq.services.players import Players
from wq.services.session import Session

SUMMONS_SECONDS = 10.0
"""How long a player who was sent for is kept for a venue that says no more."""


class Elsewhere(Game):
    """Lets the home's services treat the player as they do anyone in a game, and passes on what they decide."""

    is_here = gives_way = False
    name = "game"

    def __init__(self, bus: Bus, venue: str, visitor: Visitor) -> None:
        self.players = (visitor.nick,)
        self.venue, self.visitor, self.is_holding = venue, visitor, True
        self._bus = bus

    def holds(self, nick: str) -> bool:
        return self.is_holding

    def update(self, seat: Seat) -> Mail:
        self.deadline, self.is_holding = None, seat.holds
        if seat.game is None:
            self.players = ()
        else:
            self.name = seat.game
        return ()

    def play(self, nick: str, move: Move[Reply], now: float) -> tuple[Reply, Mail]:
        raise Refusal("not_playing")  # Moves are sent on before they get here.

    def announce(self, now: float) -> Mail:
        return ()

    def expire(self, now: float) -> Mail:
        return self._part("withdraw")

    def leave(self, nick: str, now: float) -> Mail:
        return self._part("withdraw")

    def disconnect(self, nick: str, now: float) -> Mail:
        return self._part("disconnect")

    def reconnect(self, nick: str, now: float) -> Mail:
        self._bus.send(self.venue, Step(self.visitor, "reconnect"))
        return ()

    def _part(self, step: str) -> Mail:
        self._bus.send(self.venue, Step(self.visitor, step))
        self.players = ()
        return ()


class Away:
    def __init__(self, clock: IReactorTime, node: Node, players: Players, matches: Matches) -> None:
        self._clock, self._bus, self._players, self._matches = clock, node.bus, players, matches
        self._stays: dict[str, tuple[Match, Elsewhere]] = {}
        self._tickets = count(1)
        self._bus.on(Seat, self._seated)
        self._bus.on(Tell, self._told)
        node.on_death.append(self._abandon)

    def venue_of(self, nick: str) -> str | None:
        return self._stays[nick][1].venue if nick in self._stays else None

    def run(self, session: Session, venue: str, command: Command[R]) -> Awaitable[R]:
        """Run a command at `venue`, taking the player there if they are free."""
        nick = session.nick
        stay = (
            self._stays[nick][1]
            if self.venue_of(nick) == venue
            else self._open(venue, self._visitor(nick, session.language))
        )
        stay.visitor.language = session.language
        reply: Any = command.row.reply
        return self._bus.call(
            venue, Run(stay.visitor, command.row.name, msgspec.Raw(msgspec.json.encode(command))), reply
        )

    def send_for(self, venue: str, nick: str) -> Visitor:
        visitor = self._visitor(nick, self._players.language_of(nick))
        return self._open(venue, visitor, self._clock.seconds() + SUMMONS_SECONDS).visitor

    async def find_again(self, venue: str, nick: str) -> None:
        """For a player who is logging in, and may still be in a game at `venue`."""
        visitor = self._visitor(nick, "en")
        seat = await self._bus.call(venue, Look(visitor), Seat)
        self.forget(nick)
        if seat.game is not None and self._matches.match_of(nick) is None:
            self._open(venue, visitor, is_new=False)
            self._seated(venue, seat)

    def forget(self, nick: str) -> None:
        """Drop the stand-in without a word to its venue."""
        if nick in self._stays:
            self._matches.unseat(self._stays[nick][0], nick)

    def _visitor(self, nick: str, language: Language) -> Visitor:
        return Visitor(nick, language, next(self._tickets))

    def _open(self, venue: str, visitor: Visitor, deadline: float | None = None, is_new: bool = True) -> Elsewhere:
        stay, nick = Elsewhere(self._bus, venue, visitor), visitor.nick
        stay.deadline = deadline
        match = Match(stay, on_end=lambda: self._stays.pop(nick))
        if is_new:
            self._matches.admit(match, nick, lambda now: ())
        else:  # A node that takes no new games still lets a player back into an old one.
            self._matches.advance(match, lambda now: ())
        self._stays[nick] = match, stay
        return stay

    def _seated(self, venue: str, seat: Seat) -> None:
        match, stay = self._stays.get(seat.nick, (None, None))
        if match and stay and stay.visitor.ticket == seat.ticket:
            was_held = stay.is_holding
            self._matches.advance(match, lambda now: stay.update(seat))
            if seat.holds and not was_held:
                self._matches.notice_busy(match, seat.nick)

    def _told(self, sender: str, message: Tell) -> None:
        event = message.event()
        for nick in filter(self._players.is_online, message.nicks):
            self._players.tell(nick, event)

    def _abandon(self, dead: str) -> None:
        for match, stay in list(self._stays.values()):
            if stay.venue == dead:
                self._matches.abort(match, "node_lost")
