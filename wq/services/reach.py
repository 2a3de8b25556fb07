"""Players wherever they are connected. On one node these are plain calls; `cluster.reach` asks other nodes too."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from wq.domain.events import Event
from wq.services.matches import Matches
from wq.services.players import Players


class Reach:
    def __init__(self, players: Players, matches: Matches) -> None:
        self._players, self._matches = players, matches

    async def statuses(self, nicks: Collection[str]) -> dict[str, bool]:
        """For each of `nicks` who is online, whether they are busy."""
        return self._statuses_here(nicks)

    def notify(self, nicks: Collection[str], event: Event) -> None:
        """For news from outside a player's own game."""
        for nick in filter(self._players.is_online, nicks):
            self._players.tell(nick, event)

    def expel(self, nick: str, code: str) -> None:
        self._players.expel(nick, code)

    async def erase(self, nick: str) -> None:
        """Take an account that is being deleted out of every match, and close its connection."""
        self._erase_here(nick)

    @asynccontextmanager
    async def claim(self, nick: str, takes_over: bool) -> AsyncIterator[None]:
        """Inside it, no other node has the player. Refuses with `already_logged_in`."""
        yield

    async def call_in(self, members: Collection[str]) -> dict[str, bool]:
        """Like `statuses`, after ending the games that only `members` are in. Seat the free ones at once."""
        self._clear_here(members)
        return self._statuses_here(members)

    def _statuses_here(self, nicks: Collection[str]) -> dict[str, bool]:
        return {nick: self._matches.is_busy(nick) for nick in filter(self._players.is_online, nicks)}

    def _erase_here(self, nick: str) -> None:
        self._matches.erase(nick)
        self._players.expel(nick, "account_deleted")

    def _clear_here(self, members: Collection[str]) -> None:
        everyone = set(members)
        for nick in members:
            match = self._matches.match_of(nick)
            if match and self._matches.is_busy(nick) and match.game.gives_way and everyone.issuperset(match.seated):
                self._matches.abort(match, "saving" if match.is_saving else "round_starting")
