"""What nodes say to each other. A `ticket` tells one stay at a venue from the next."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from wq.domain.accounts import Account
from wq.domain.events import Event
from wq.domain.terms import ChallengeEnding, Language
from wq.domain.vocabulary import EVENTS
from wq.domain.words import Selection

_EVENT_DECODERS = {name: msgspec.json.Decoder(kind).decode for name, kind in EVENTS.items()}


class Message(Struct, array_like=True):
    pass


class Tell(Message):
    """An event for players at the receiving node."""

    nicks: list[str]
    name: str
    fields: Raw

    @classmethod
    def of(cls, nicks: list[str], event: Event) -> "Tell":
        return cls(nicks, event.name, Raw(msgspec.json.encode(event)))

    def event(self) -> Event:
        return _EVENT_DECODERS[self.name](self.fields)


class Visitor(Message):
    nick: str
    language: Language
    ticket: int


class Run(Message):
    """Home to venue: run a player's command. The answer is its reply."""

    visitor: Visitor
    name: str
    fields: Raw


class Seat(Message):
    """Venue to home: the player's game, if they still have one, and whether it holds them."""

    nick: str
    ticket: int
    game: str | None
    holds: bool


class Look(Message):
    """A new home to a venue: is the player still in a game here? The answer is a `Seat`."""

    visitor: Visitor


class Step(Message):
    """Home to venue: `reconnect`, `disconnect` or `withdraw`."""

    visitor: Visitor
    step: str


class Cede(Message):
    """A new home to the old one."""

    nick: str
    takes_over: bool


class Statuses(Message):
    nicks: list[str]


class Expel(Message):
    nick: str
    code: str


class Erase(Message):
    nick: str


class Clear(Message):
    """End the games that only these players are in."""

    members: list[str]


class Summon(Message):
    """Venue to home: send those of these players who are free. The answer is them, and those who are busy."""

    members: list[str]


class ListRooms(Message):
    seeker: Account


class Offer(Message):
    id: int
    challenger: str
    challenged: str
    selection: Selection


class Retract(Message):
    id: int
    challenger: str
    reason: ChallengeEnding


class Heard(Message):
    """A datagram reached a node that is not its sender's home."""

    token: str
    address: list[Any]
    confirmed: int | None


class Push(Message):
    """And the push goes out through that same node."""

    challenged: Tell
    address: list[Any]
