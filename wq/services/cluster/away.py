"""The home's side: a stand-in for the game of each player whose match is at another node."""

from itertools import count
from typing import Any

import msgspec
from twisted.internet.defer import Deferred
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

MOVING_SECONDS = 5.0
"""How long a player's game waits for the node that took them over, before it counts them as dropped."""


class Elsewhere(Game):
    """Lets the home's services treat the player as they do anyone in a game, and passes on what they decide."""

    is_here = gives_way = False
    name = "game"

    def __init__(self, bus: Bus, venue: str, visitor: Visitor) -> None:
        self.players = (visitor.nick,)
        self.venue, self.visitor, self.is_holding = venue, visitor, True
        self.is_confirmed = False
        self._bus = bus

    def holds(self, nick: str) -> bool:
        return self.is_holding

    def update(self, seat: Seat) -> Mail:
        self.deadline, self.is_holding, self.is_confirmed = None, seat.holds, True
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
        node.on_death.append(lambda dead: self.abandon("node_lost", dead))

    def venue_of(self, nick: str) -> str | None:
        return self._stays[nick][1].venue if nick in self._stays else None

    def nicks(self) -> list[str]:
        return list(self._stays)

    def run(self, session: Session, command: Command[R]) -> Deferred[R]:
        """Run a command at the player's venue."""
        stay = self._stays[session.nick][1]
        stay.visitor.language = session.language
        reply: Any = command.row.reply
        message = Run(stay.visitor, command.row.name, msgspec.Raw(msgspec.json.encode(command)))
        return self._bus.call(stay.venue, message, reply)

    async def visit(self, session: Session, venue: str, command: Command[R]) -> R:
        """Run a command that may seat the player at `venue`."""
        nick, visitor = session.nick, self._visitor(session.nick, session.language)
        if self.venue_of(nick) == venue:
            stay = self._stays[nick][1]
            stay.visitor = visitor  # The end of their last game there may be on its way.
        else:
            stay = self._open(venue, visitor)
        try:
            return await self.run(session, command)
        except Refusal:
            if stay.players and not stay.is_confirmed:
                self.forget(nick)
            raise

    def send_for(self, venue: str, nick: str) -> Visitor:
        visitor = self._visitor(nick, self._players.language_of(nick))
        return self._open(venue, visitor, self._clock.seconds() + SUMMONS_SECONDS).visitor

    async def find_again(self, venue: str, nick: str) -> None:
        """For a player who may still be in a game at `venue`."""
        visitor = self._visitor(nick, self._players.language_of(nick) if self._players.is_online(nick) else "en")
        seat = await self._bus.call(venue, Look(visitor), Seat)
        if seat.game is None:
            return
        if self.venue_of(nick) == venue:
            self.forget(nick)
        if self._matches.match_of(nick) is None:
            self._open(venue, visitor, is_new=False)
            self._seated(venue, seat)
        else:
            self._bus.send(venue, Step(visitor, "withdraw"))

    def hand_over(self, nick: str) -> None:
        """The venue ignores the late word from here if the player's new home has been in touch."""
        stay = self._stays[nick][1]
        self.forget(nick)
        self._clock.callLater(MOVING_SECONDS, self._bus.send, stay.venue, Step(stay.visitor, "disconnect"))

    def abandon(self, code: str, venue: str | None = None) -> None:
        """Tell those who play at `venue`, or anywhere else, that their game is gone."""
        for match, stay in list(self._stays.values()):
            if venue in (None, stay.venue):
                self._matches.abort(match, code)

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
