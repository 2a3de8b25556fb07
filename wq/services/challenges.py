"""From a challenge to its acceptance. T1 lives here."""

from collections.abc import Awaitable
from itertools import count

from attrs import define, field
from twisted.internet.interfaces import IReactorTime

from wq.domain.commands import Accept, Cancel, Challenge, Decline, Rematch
from wq.domain.events import Challenged, ChallengeEnded
from wq.domain.nicks import BOT, nick_key
from wq.domain.refusal import Refusal
from wq.domain.replies import OK, About, ChallengeMade, Reply
from wq.domain.terms import ChallengeEnding, Level, Strength
from wq.domain.vocabulary import DUEL_GAMES
from wq.domain.waiting import Waiting
from wq.domain.words import Selection
from wq.services.duels import Duels
from wq.services.library import Source
from wq.services.lookups import friend_named, own_account
from wq.services.matches import Matches
from wq.services.players import Players
from wq.services.pushes import Pushes
from wq.services.session import Session, handles
from wq.services.store.interface import Store
from wq.services.timeouts import Timeout

MOST_SENT = 10
REMATCH_SECONDS = 120
"""How long after a quick match two who are not friends can ask each other for another."""

_BOT_FOR: dict[Level | None, Strength] = {"easy": "weak", "medium": "average", "hard": "strong", None: "average"}


@define(eq=False)
class Pending:
    """Only the challenger's node has the `source`."""

    id: int
    challenger: str
    challenged: str
    selection: Selection
    source: Source | None
    expires: float
    is_open: bool = False
    timeout: Timeout = field(init=False)

    def event(self, seconds: float) -> Challenged:
        words = self.selection
        return Challenged(self.id, self.challenger, seconds, words.level, words.topic, words.list, words.reverse)


class Challenges:
    """A player may have several open. Becoming busy cancels them all, so none is ever stale."""

    def __init__(
        self,
        clock: IReactorTime,
        store: Store,
        players: Players,
        pushes: Pushes,
        matches: Matches,
        duels: Duels,
        seconds: float,
    ) -> None:
        self._clock, self._store, self._players, self._pushes = clock, store, players, pushes
        self._matches, self._duels, self._seconds = matches, duels, seconds
        # Clients show each id once, and may outlive a restart.
        self._ids = count(int(clock.seconds() * 1000))
        self._involving: dict[str, list[Pending]] = {}
        players.on_arrival.append(self._repeat_for)
        players.on_departure.append(self.cancel_all)
        matches.on_busy.append(self.cancel_all)

    @handles(Challenge)
    async def challenge(self, session: Session, command: Challenge) -> ChallengeMade:
        wanted = Selection(command.level, command.topic, command.list, command.reverse)
        return await self._challenge(session, command.nick, wanted, command.strength or _BOT_FOR[command.level])

    @handles(Rematch)
    async def rematch(self, session: Session, command: Rematch) -> ChallengeMade:
        nick = session.nick
        last = next((game.duel_of(nick) for game in await self._store.history(nick, 1, *DUEL_GAMES)), None)
        if last is None:
            raise Refusal("no_duel")
        opponent = last.sides(nick)[1].tally.nick
        if offered := self._received(session.nick, opponent):
            if not isinstance(accepting := self._accept(session, offered[0]), About):
                await accepting
            return ChallengeMade(offered[0].id, opponent, 0, accepted=True)
        just_met = last.is_open and self._clock.seconds() < last.ended + REMATCH_SECONDS
        return await self._challenge(session, opponent, last.selection, last.bot or "average", just_met)

    @handles(Accept)
    def accept(self, session: Session, command: Accept) -> About | Awaitable[About]:
        return self._accept(session, self._the_one_received(session.nick, command.nick))

    @handles(Decline)
    def decline(self, session: Session, command: Decline) -> About:
        pending = self._the_one_received(session.nick, command.nick)
        self._end(pending, "declined")
        return About(pending.challenger)

    @handles(Cancel)
    def cancel(self, session: Session, command: Cancel) -> Reply:
        sent = self._sent(session.nick, command.nick)
        if command.nick is None and self._matches.game_of(session.nick) == Waiting.name:
            self._matches.withdraw(session.nick)
        elif not sent:
            raise Refusal("no_challenge", "sent")
        for pending in sent:
            self._end(pending, "cancelled")
        return OK

    def cancel_between(self, nick: str, other: str) -> None:
        for pending in self._sent(nick, other) + self._received(nick, other):
            self._end(pending, "cancelled")

    async def _challenge(
        self, session: Session, typed: str, wanted: Selection, strength: Strength, just_met: bool = False
    ) -> ChallengeMade:
        own = await own_account(self._store, session)
        source = await self._duels.source(own, wanted)
        friend = BOT if nick_key(typed) == BOT else await friend_named(self._store, own, typed, just_met)
        if not session.nick:
            raise Refusal("not_logged_in")
        if friend != BOT:
            pending = await self._issue(own.nick, friend, source)
            pending.is_open = just_met
            return ChallengeMade(pending.id, friend, self._seconds)
        self._duels.start_with_bot(own.nick, source, strength)
        return ChallengeMade(self._new_id(), BOT, 0, accepted=True)

    async def _issue(self, nick: str, friend: str, source: Source) -> Pending:
        self._require_room(nick, friend)
        self._require_available(friend)
        pending = self._open(self._new_id(), nick, friend, source.selection, source)
        self._pushes.deliver(friend, pending.event(self._seconds))
        return pending

    def _require_room(self, nick: str, friend: str) -> None:
        self._matches.require_free(nick)
        if nick in self._involving:
            if self._sent(nick, friend):
                raise Refusal("busy", "challenged", nick=friend)
            if len(self._sent(nick, None)) >= MOST_SENT:
                raise Refusal("limit_reached", "challenges", most=MOST_SENT)

    def _require_available(self, friend: str) -> None:
        if not self._players.is_online(friend):
            raise Refusal("offline", nick=friend)
        if self._matches.is_busy(friend):
            raise Refusal("busy", nick=friend)

    def _new_id(self) -> int:
        return next(self._ids)

    def _open(self, id: int, nick: str, friend: str, selection: Selection, source: Source | None) -> Pending:
        pending = Pending(id, nick, friend, selection, source, self._clock.seconds() + self._seconds)
        pending.timeout = Timeout(self._clock, self._seconds, self._end, pending, "expired")
        for player in (nick, friend):
            self._involving.setdefault(player, []).append(pending)
        return pending

    def _accept(self, session: Session, pending: Pending) -> About | Awaitable[About]:
        assert pending.source is not None
        self._matches.require_free(pending.challenged)
        self._remove(pending)
        self._duels.start(
            pending.challenger,
            pending.challenged,
            pending.source,
            pending.is_open,
            on_failure=lambda: self._tell_both(pending, "cancelled"),
        )
        return About(pending.challenger)

    def _sent(self, nick: str, to: str | None) -> list[Pending]:
        involving = self._involving.get(nick, ())
        return [pending for pending in involving if pending.challenger == nick and _is(pending.challenged, to)]

    def _received(self, nick: str, by: str | None) -> list[Pending]:
        involving = self._involving.get(nick, ())
        return [pending for pending in involving if pending.challenged == nick and _is(pending.challenger, by)]

    def _the_one_received(self, nick: str, by: str | None) -> Pending:
        received = self._received(nick, by)
        if not received:
            raise Refusal("no_challenge")
        if len(received) > 1:
            raise Refusal("bad_request", "which", nicks=", ".join(pending.challenger for pending in received))
        return received[0]

    def _repeat_for(self, nick: str) -> None:
        """The player's new connection has not seen what the old one was sent."""
        for pending in self._received(nick, None):
            self._pushes.settle(nick, pending.id)
            self._players.tell(nick, pending.event(round(pending.expires - self._clock.seconds(), 3)))

    def cancel_all(self, nick: str) -> None:
        for pending in tuple(self._involving.get(nick, ())):
            self._end(pending, "cancelled")

    def _end(self, pending: Pending, reason: ChallengeEnding) -> None:
        self._remove(pending)
        self._tell_both(pending, reason)

    def _tell_both(self, pending: Pending, reason: ChallengeEnding) -> None:
        self._players.tell(pending.challenger, ChallengeEnded(pending.id, reason, pending.challenged))
        self._players.tell(pending.challenged, ChallengeEnded(pending.id, reason, pending.challenger))

    def _remove(self, pending: Pending) -> None:
        pending.timeout.stop()
        self._pushes.settle(pending.challenged, pending.id)
        for nick in (pending.challenger, pending.challenged):
            self._involving[nick].remove(pending)
            if not self._involving[nick]:
                del self._involving[nick]


def _is(nick: str, typed: str | None) -> bool:
    """No nick at all means anyone."""
    return typed is None or nick_key(typed) == nick_key(nick)
