"""The venue's side: a session for each player whose connection is at another node."""

from collections.abc import Callable

import msgspec

from wq.domain.events import Event
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.domain.vocabulary import BY_NAME
from wq.services.cluster.messages import Look, Run, Seat, Step, Tell, Visitor
from wq.services.cluster.node import Node
from wq.services.matches import Matches
from wq.services.players import Players
from wq.services.session import Entrance, Session

_DECODERS = {name: msgspec.json.Decoder(row.command).decode for name, row in BY_NAME.items()}


class _Guest:
    """A `FrontEnd` that leads to the player's home."""

    def __init__(self, guests: "Guests", entrance: Entrance, home: str, visitor: Visitor) -> None:
        self.nick, self.home, self.ticket = visitor.nick, home, visitor.ticket
        self.session = Session(entrance, self, "")
        self.running = 0
        self.told: tuple[str | None, bool] | None = None
        self._guests = guests

    def reply(self, outcome: Reply | Refusal, tag: Callable[[object], None]) -> None:
        self.running -= 1
        self._guests.touch(self.nick)
        tag(outcome)

    def tell(self, event: Event) -> None:
        self._guests.touch(self.nick)
        self._guests.bus.send(self.home, Tell.of([self.nick], event))

    def hold(self, held: bool) -> None:
        """The home sends one command at a time."""

    def close(self) -> None:
        """Only the home closes a connection."""


class Guests:
    """A guest stays for as long as they are in a match here, and their home is told whenever that changes."""

    def __init__(self, node: Node, players: Players, matches: Matches) -> None:
        self.bus, self._node, self._players, self._matches = node.bus, node, players, matches
        self.entrance: Entrance
        self._guests: dict[str, _Guest] = {}
        self._touched: set[str] = set()
        self.on_received: list[Callable[[str], object]] = []
        self.bus.before_flush = self._report
        self.bus.on_call(Run, self._run)
        self.bus.on(Look, self._look)
        self.bus.on(Step, self._step)
        players.on_arrival.append(lambda nick: self._guests.pop(nick, None))
        matches.on_unseated.append(self.touch)
        node.on_death.append(lambda dead: self._lose([each for each in self._guests.values() if each.home == dead]))
        node.on_cut_off.append(lambda: self._lose(list(self._guests.values())))

    def receive(self, home: str, visitor: Visitor) -> _Guest:
        guest = self._guests.get(visitor.nick)
        if guest is None or (guest.home, guest.ticket) != (home, visitor.ticket):
            guest = self._guests[visitor.nick] = _Guest(self, self.entrance, home, visitor)
            self._players.receive(guest.session, visitor.nick)
            self._node.leases.note_seat(visitor.nick)
            self.touch(visitor.nick)
            for observer in self.on_received:
                observer(visitor.nick)
        guest.session.language = visitor.language
        return guest

    def touch(self, nick: str) -> None:
        if nick in self._guests:
            self._touched.add(nick)
            self.bus.flush_soon()

    def _run(self, home: str, message: Run, respond: Callable[[object], None]) -> None:
        nick = message.visitor.nick
        if self._players.is_online(nick) or (nick in self._guests and self._guests[nick].home != home):
            raise Refusal("not_logged_in")  # They have moved since this was sent.
        command, guest = _DECODERS[message.name](message.fields), self.receive(home, message.visitor)
        guest.running += 1
        guest.session.handle(command, respond)

    def _look(self, home: str, message: Look) -> Seat:
        nick = message.visitor.nick
        game = None if self._players.is_online(nick) else self._game_of(nick)
        if game:
            self.receive(home, message.visitor)
        return Seat(nick, message.visitor.ticket, game, self._matches.is_busy(nick))

    def _step(self, home: str, message: Step) -> None:
        guest = self._guests.get(message.visitor.nick)
        if guest is None or (guest.home, guest.ticket) != (home, message.visitor.ticket):
            self.bus.send(home, Seat(message.visitor.nick, message.visitor.ticket, None, False))
            return
        if message.step == "reconnect":
            guest.told = None  # A seat can overtake the answer to a `Look`, and is then ignored.
            self._matches.reconnect(guest.nick)
            self.touch(guest.nick)
            return
        if message.step == "withdraw":
            self._matches.withdraw(guest.nick)
        self._lose([guest])

    def _lose(self, guests: list[_Guest]) -> None:
        for guest in guests:
            self._forget(guest)
            self._matches.disconnect(guest.nick)

    def _forget(self, guest: _Guest) -> None:
        del self._guests[guest.nick]
        self._players.see_off(guest.nick)
        if self._node.is_joined and not self._game_of(guest.nick):
            self._node.leases.release("seat", guest.nick)

    def _game_of(self, nick: str) -> str | None:
        match = self._matches.match_of(nick)
        return match.game.name if match and match.game.is_here else None

    def _report(self) -> None:
        """Ahead of the turn's other messages, so that a player who hears of a game's end is already free."""
        touched, self._touched = self._touched, set()
        for guest in filter(None, map(self._guests.get, touched)):
            seat = self._game_of(guest.nick), self._matches.is_busy(guest.nick)
            if seat != guest.told and not guest.running:
                guest.told = seat
                self.bus.send(guest.home, Seat(guest.nick, guest.ticket, *seat), first=True)
                if seat[0] is None:
                    self._forget(guest)
