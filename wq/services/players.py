"""Who is connected to this node, and the one way for a game to reach a player."""

from collections.abc import Callable, Iterator

from wq.catalogue import say
from wq.domain.events import Closing, Event
from wq.domain.terms import Language
from wq.services.session import Session


class Players:
    """Nicks are as registered. Other services follow comings and goings through the two lists.

    A guest is connected to another node and plays here. They can be told things, but are not online.
    """

    def __init__(self) -> None:
        self._sessions: dict[str, Session] = {}
        self._guests: set[str] = set()
        self.on_arrival: list[Callable[[str], object]] = []
        self.on_departure: list[Callable[[str], object]] = []

    def __len__(self) -> int:
        return len(self._sessions) - len(self._guests)

    def __iter__(self) -> Iterator[str]:
        return iter([nick for nick in self._sessions if nick not in self._guests])

    def is_online(self, nick: str) -> bool:
        return nick in self._sessions and nick not in self._guests

    def language_of(self, nick: str) -> Language:
        return self._sessions[nick].language

    def tokens(self) -> dict[str, str]:
        """The digest of the token with which each player is logged in."""
        return {nick: self._sessions[nick].token_digest for nick in self}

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
        self.see_off(nick)
        if nick in self._sessions:
            self.dismiss(nick, "replaced")
        session.nick = nick
        self._sessions[nick] = session
        for observer in self.on_arrival:
            observer(nick)

    def receive(self, guest: Session, nick: str) -> None:
        self.see_off(nick)
        guest.nick = nick
        self._sessions[nick] = guest
        self._guests.add(nick)

    def see_off(self, nick: str) -> None:
        if nick in self._guests:
            self._guests.remove(nick)
            self._sessions.pop(nick).nick = ""

    def depart(self, session: Session) -> None:
        nick, session.nick = session.nick, ""
        if nick:
            del self._sessions[nick]
            for observer in self.on_departure:
                observer(nick)

    def expel(self, nick: str, code: str) -> None:
        """Close the player's connection, which to their game is a lost one."""
        if self.is_online(nick):
            session = self._sessions[nick]
            self.explain(nick, Closing, code)
            self.depart(session)
            session.close()

    def dismiss_all(self, code: str) -> None:
        for nick in self:
            self.expel(nick, code)

    def dismiss(self, nick: str, code: str) -> None:
        """Close the connection of a player who has another."""
        self.explain(nick, Closing, code)
        session = self._sessions.pop(nick)
        session.nick = ""
        session.close()
