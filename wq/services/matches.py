"""The match runner, the same for every game."""

from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Coroutine
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from wq.domain.commands import Leave
from wq.domain.events import MatchAborted
from wq.domain.game import Game, Mail
from wq.domain.refusal import Refusal
from wq.domain.replies import OK, Reply
from wq.domain.results import Result
from wq.domain.school.result import RoundResult
from wq.domain.table import Move
from wq.domain.vocabulary import TABLE
from wq.services.players import Players
from wq.services.session import Session, handles
from wq.services.store.interface import Store
from wq.services.timeouts import Timeout

_log = Logger()


class Match:
    """A game with its one timer. It ends when the last of those `seated` has gone."""

    __slots__ = ("deadline", "erased", "game", "is_over", "is_saving", "on_end", "seated", "timeout")

    def __init__(self, game: Game, on_end: Callable[[], object] | None = None) -> None:
        self.game, self.on_end = game, on_end
        self.is_over = self.is_saving = False
        self.erased: tuple[str, ...] = ()
        self.seated: tuple[str, ...] = ()
        self.deadline: float | None = None
        self.timeout: Timeout | None = None


class Matches:
    """Keeps each player in at most one match, and saves a result before anyone hears of it."""

    def __init__(self, clock: IReactorTime, store: Store, players: Players) -> None:
        self._clock, self._store, self._players = clock, store, players
        self._by_player: dict[str, Match] = {}
        self.closed_by: str | None = None
        """The code with which new matches are refused, if they are."""
        self.saved: Counter[str] = Counter()
        self.aborted: Counter[str] = Counter()
        self.saving = 0
        self.on_busy: list[Callable[[str], object]] = []
        self.on_unseated: list[Callable[[str], object]] = []
        players.on_arrival.append(self.reconnect)
        players.on_departure.append(self.disconnect)

    def game_of(self, nick: str) -> str | None:
        match = self._by_player.get(nick)
        return match.game.name if match else None

    def match_of(self, nick: str) -> Match | None:
        return self._by_player.get(nick)

    def is_busy(self, nick: str) -> bool:
        match = self._by_player.get(nick)
        return match is not None and match.game.holds(nick)

    def running(self) -> Counter[str]:
        """How many matches there are of each game."""
        return Counter(match.game.name for match in set(self._by_player.values()))

    def require_free(self, nick: str) -> None:
        if self.closed_by:
            raise Refusal(self.closed_by)
        if self.is_busy(nick):
            raise Refusal("busy", "round") if self.game_of(nick) == RoundResult.game else Refusal("busy", "you")

    def open(self, game: Game, on_end: Callable[[], object] | None = None) -> Match:
        self._make_way(game.players)
        match = Match(game, on_end)
        self._follow(match)
        return match

    def admit(self, match: Match, nick: str, join: Callable[[float], Mail]) -> None:
        self._make_way([nick])
        self.advance(match, join)

    def advance(self, match: Match, step: Callable[[float], Mail]) -> None:
        """Run a `step` of the game that is no player's move. A match that is over ignores it."""
        if match.is_over:
            return
        try:
            mail = step(self._clock.seconds())
        except Refusal:
            raise
        except Exception:
            _log.failure("A game failed")
            self.abort(match, "internal_error")
            return
        self._deliver(mail)
        if saving := self._follow(match):
            Deferred.fromCoroutine(saving)

    def abort(self, match: Match, code: str) -> None:
        """End the match unscored, unless it `is_saving` already."""
        self.aborted[code] += bool(match.seated)
        for nick in match.seated:
            self._free(nick)
            self._players.explain(nick, MatchAborted, code)
        match.seated = ()
        self._end(match)

    def abort_all(self, code: str) -> None:
        for match in set(self._by_player.values()):
            self.abort(match, code)

    def close(self, code: str) -> None:
        """Refuse new matches, and call off those that are only waiting for players."""
        self.closed_by = code
        for match in set(self._by_player.values()):
            if match.game.is_gathering():
                self.abort(match, code)

    def withdraw_the_free(self) -> None:
        """Which saves their practice."""
        for nick in list(self._by_player):
            if not self.is_busy(nick):
                self.withdraw(nick)

    def erase(self, nick: str) -> None:
        """For an account that is deleted. No result of a running match may go to whoever takes its nick next."""
        self.withdraw(nick)
        if match := self._by_player.get(nick):
            self.unseat(match, nick)
        for match in set(self._by_player.values()):
            match.erased += (nick,)

    def unseat(self, match: Match, nick: str) -> None:
        """For a player who must hear no more of the match, which goes on for the others."""
        match.game.players = [each for each in match.game.players if each != nick]
        self.advance(match, lambda now: ())

    def reconnect(self, nick: str) -> None:
        self._relay(nick, lambda game: game.reconnect)

    def disconnect(self, nick: str) -> None:
        self._relay(nick, lambda game: game.disconnect)

    def withdraw(self, nick: str) -> None:
        self._relay(nick, lambda game: game.leave)

    @handles(*(row.command for row in TABLE if issubclass(row.command, Move)))
    def play(self, session: Session, move: Move[Reply]) -> Reply | Awaitable[Reply]:
        match = self._by_player.get(session.nick)
        if match is None:
            raise Refusal("not_playing")
        if self.closed_by and move.commits:
            raise Refusal(self.closed_by)
        game = match.game
        reply, mail = game.play(session.nick, move, self._clock.seconds())
        for nick, event in mail:
            self._players.tell(nick, event)
        if game.result is None and game.deadline == match.deadline and not move.commits:
            return reply
        saving = self._follow(match)
        if move.commits:
            self.notice_busy(match, session.nick)
        return _once_saved(saving, reply) if saving else reply

    @handles(Leave)
    def leave(self, session: Session, command: Leave) -> Reply | Awaitable[Reply]:
        match = self._by_player.get(session.nick)
        if match is None:
            raise Refusal("not_playing")
        self._deliver(match.game.leave(session.nick, self._clock.seconds()))
        saving = self._follow(match)
        return _once_saved(saving, OK) if saving else OK

    def _make_way(self, nicks: Collection[str]) -> None:
        for nick in nicks:
            self.require_free(nick)
        for nick in nicks:
            self.withdraw(nick)

    def _deliver(self, mail: Mail) -> None:
        for nick, event in mail:
            self._players.tell(nick, event)

    def _relay(self, nick: str, method: Callable[[Game], Callable[[str, float], Mail]]) -> None:
        if match := self._by_player.get(nick):
            self.advance(match, lambda now: method(match.game)(nick, now))

    def _follow(self, match: Match) -> Coroutine[Any, Any, Refusal | None] | None:
        """Catch up with the game's players and deadline. Returns a coroutine if there is a result to save."""
        game = match.game
        if match.seated != tuple(game.players):
            self._reseat(match)
        if match.seated:
            self._set_deadline(match, game.deadline)
        else:
            self._end(match)
        result, game.result = game.result, None
        return self._save(match, result) if result else None

    def _reseat(self, match: Match) -> None:
        before, match.seated = match.seated, tuple(match.game.players)
        for nick in set(before).difference(match.seated):
            self._free(nick)
        for nick in set(match.seated).difference(before):
            self._by_player[nick] = match
            self.notice_busy(match, nick)

    def notice_busy(self, match: Match, nick: str) -> None:
        if match.game.holds(nick):
            for observer in self.on_busy:
                observer(nick)

    def _free(self, nick: str) -> None:
        del self._by_player[nick]
        for observer in self.on_unseated:
            observer(nick)

    def _end(self, match: Match) -> None:
        self._set_deadline(match, None)
        was_over, match.is_over = match.is_over, True
        if match.on_end and not was_over:
            match.on_end()

    def _set_deadline(self, match: Match, deadline: float | None) -> None:
        if deadline == match.deadline:
            return
        if match.timeout is not None:
            match.timeout.stop()
        match.deadline, match.timeout = deadline, None
        if deadline is not None:
            match.timeout = Timeout(self._clock, deadline - self._clock.seconds(), self._expire, match)

    def _expire(self, match: Match) -> None:
        deadline, match.deadline, match.timeout = match.deadline or 0.0, None, None
        # Rounding can wake a timer just short of its deadline.
        self.advance(match, lambda now: match.game.expire(max(now, deadline)))

    async def _save(self, match: Match, result: Result) -> Refusal | None:
        try:
            await self._write(match, result)
        except Refusal as refusal:
            self.abort(match, refusal.code)
            return refusal
        self.saved[result.game] += 1
        self.advance(match, match.game.announce)
        return None

    async def _write(self, match: Match, result: Result) -> None:
        self.saving += 1
        match.is_saving = True
        try:
            await self._record(result, *(nick for nick in match.erased if nick not in match.seated))
        finally:
            self.saving -= 1
            match.is_saving = False

    async def _record(self, result: Result | None, *erased: str) -> None:
        """An account that was deleted during the game costs the others nothing."""
        for nick in erased:
            result = result.without(nick) if result and nick in result.nicks() else result
        if not (result and result.nicks()):
            return
        try:
            await self._store.record_result(result)
        except Refusal as refusal:
            if refusal.code != "unknown_user":
                raise
            await self._record(result, str(refusal.details["nick"]))


async def _once_saved(saving: Awaitable[Refusal | None], reply: Reply) -> Reply:
    """The reply to a game's last move gives away its outcome, so it waits for the disk too."""
    if refusal := await saving:
        raise refusal
    return reply
