"""Challenges by datagram, with the player's connection as the fallback."""

import secrets
from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IReactorTime

from wq.domain.events import Challenged
from wq.services.players import Players
from wq.services.timeouts import Timeout

CONFIRMATION_SECONDS = 0.3


class Pushes:
    def __init__(self, clock: IReactorTime, players: Players) -> None:
        self._clock, self._players = clock, players
        self._tokens: dict[str, str] = {}
        self._addresses: dict[str, Any] = {}
        self._owners: dict[str, str] = {}
        self._unconfirmed: dict[tuple[str, int], Timeout] = {}
        self.send: Callable[[Challenged, Any], None] | None = None
        players.on_departure.append(self.forget)

    def enrol(self, nick: str) -> str:
        """A new UDP token for a new connection. The previous one, and its address, end."""
        self.forget(nick)
        token = self._new_token()
        self._tokens[nick], self._owners[token] = token, nick
        return token

    def heard(self, token: str, address: Any, confirmed: int | None) -> None:
        if nick := self._owners.get(token):
            self._addresses[nick] = address
            if confirmed is not None:
                self.settle(nick, confirmed)

    def deliver(self, nick: str, event: Challenged) -> None:
        address = self._addresses.get(nick)
        if address is None:
            self._players.tell(nick, event)
            return

        def fall_back() -> None:
            del self._unconfirmed[nick, event.challenge]
            self._players.tell(nick, event)

        self._unconfirmed[nick, event.challenge] = Timeout(self._clock, CONFIRMATION_SECONDS, fall_back)
        self._push(event, address)

    def settle(self, nick: str, challenge: int) -> None:
        """The player has seen the challenge, or no longer needs to."""
        if timeout := self._unconfirmed.pop((nick, challenge), None):
            timeout.stop()

    def forget(self, nick: str) -> None:
        self._owners.pop(self._tokens.pop(nick, ""), None)
        self._addresses.pop(nick, None)

    def _new_token(self) -> str:
        return secrets.token_urlsafe(16)

    def _push(self, event: Challenged, address: Any) -> None:
        if self.send is not None:
            self.send(event, address)
