"""Who is online, and the one way to reach them."""

from collections.abc import Callable, Collection, Iterator

from wq.catalogue import say
from wq.domain.events import Closing, Event
from wq.services.session import Session


class Players:
    """Nicks are as registered. Other services follow comings and goings through the two lists."""

    def __init__(self) -> None:
        self._sessions: dict[str, Session] = {}
        self.on_arrival: list[Callable[[str], object]] = []
        self.on_departure: list[Callable[[str], object]] = []

    def __len__(self) -> int:
        return len(self._sessions)

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._sessions))

    async def among(self, nicks: Collection[str]) -> Collection[str]:
        """Those of `nicks` who are online."""
        return {nick for nick in nicks if nick in self._sessions}

    def is_online(self, nick: str) -> bool:
        return nick in self._sessions

    def tell(self, nick: str, event: Event) -> None:
        """An event for someone who is offline is dropped."""
        session = self._sessions.get(nick)
        if session is not None:
            session.tell(event)

    def explain(self, nick: str, notice: Callable[[str, str], Event], code: str) -> None:
        """Send an event made of a `code` and its message in the player's language."""
        if session := self._sessions.get(nick):
            session.tell(notice(code, say(session.language, f"notice.{code}")))

    def arrive(self, session: Session, nick: str) -> None:
        """Any other connection of the player is closed, and does not count as a departure."""
        if nick in self._sessions:
            self._dismiss(nick, "replaced")
        session.nick = nick
        self._sessions[nick] = session
        for observer in self.on_arrival:
            observer(nick)

    def depart(self, session: Session) -> None:
        nick, session.nick = session.nick, ""
        if nick:
            del self._sessions[nick]
            for observer in self.on_departure:
                observer(nick)

    def expel(self, nick: str, code: str) -> None:
        """Close the player's connection, which to their game is a lost one."""
        if session := self._sessions.get(nick):
            self.explain(nick, Closing, code)
            self.depart(session)
            session.close()

    def dismiss_all(self, code: str) -> None:
        for nick in self:
            self.expel(nick, code)

    def _dismiss(self, nick: str, code: str) -> None:
        self.explain(nick, Closing, code)
        session = self._sessions.pop(nick)
        session.nick = ""
        session.close()
