"""A room: who is in it, and the way from one round to the next."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

from attrs import Factory, define

from wq.domain.events import Event
from wq.domain.game import Game, Mail
from wq.domain.nicks import nick_key
from wq.domain.refusal import Refusal, require_within
from wq.domain.replies import OK, Reply
from wq.domain.results import Totals
from wq.domain.table import Move
from wq.domain.typechallenge import messages
from wq.domain.typechallenge.messages import RoundSettings, Standing, State, TypingResult
from wq.domain.typechallenge.modes import MODES
from wq.domain.typechallenge.round import Round
from wq.domain.typechallenge.states import Signal, after
from wq.domain.typechallenge.typist import ClientClock, Typist

READY_SECONDS = 30.0
"""How long those who are ready wait for the others."""

COMEBACK_SECONDS = 20.0
STANDINGS_SECONDS = 2.0
_STANDINGS_EARLY_SECONDS = 0.75
"""They go out with whatever else happens this long before they are due, which spares a wake-up."""


@define
class _Member:
    nick: str
    totals: Totals
    team: int
    joined: float
    state: State = "connecting"
    handicap: int | None = None
    clock: ClientClock = Factory(ClientClock)
    dropped_until: float = math.inf
    unheard_ending: messages.TypingEnded | None = None
    sat_out: bool = False

    def signal(self, signal: Signal) -> None:
        self.state = after(self.state, signal)


class Room(Game):
    """The host is whoever has been in it longest. Every input ends in `_settle`, which draws the consequences."""

    name = "typing"

    def __init__(
        self, number: int, settings: RoundSettings, pool: Sequence[str], random: Random, new_id: Callable[[], str]
    ) -> None:
        self.number, self.settings = number, settings
        self._pool, self._random, self._new_id = pool, random, new_id
        self._members: dict[str, _Member] = {}
        self.players = self._members.keys()
        self._mail: list[tuple[str, Event]] = []
        self._round: Round | None = None
        self._unannounced: TypingResult | None = None
        self._ready_until = self._standings_due = math.inf
        self._standings: list[Standing] = []
        self._has_changed = False

    def summary(self) -> messages.RoomSummary:
        mode, language = self.settings.mode, self.settings.language
        return messages.RoomSummary(self.number, self._host, mode, language, len(self._members), self._is_running)

    def holds(self, nick: str) -> bool:
        return self._members[nick].state in ("ready", "running")

    def is_gathering(self) -> bool:
        return not self._is_running

    def require_space(self) -> None:
        if len(self._members) >= MODES[self.settings.mode].most:
            raise Refusal("room_full", "solo") if self.settings.mode == "solo" else Refusal("room_full")

    def join(self, nick: str, totals: Totals, now: float) -> Mail:
        self.require_space()
        sizes = Counter(member.team for member in self._members.values())
        self._members[nick] = member = _Member(nick, totals, team=1 if sizes[1] <= sizes[2] else 2, joined=now)
        member.signal("round_in_progress" if self._is_running else "game_init")
        self._has_changed = True
        return self._welcome(member, now)

    def configure(self, nick: str, settings: RoundSettings, pool: Sequence[str], now: float) -> Mail:
        self._require_host(nick)
        if len(self._members) > MODES[settings.mode].most:
            raise Refusal("room_full", "for_mode")
        self.settings, self._pool, self._has_changed = settings, pool, True
        return self._settle(now)

    def play(self, nick: str, move: Move[Reply], now: float) -> tuple[Reply, Mail]:
        member, reply = self._members[nick], OK
        match move:
            case messages.Type() if self._round and member.state == "running":
                reply = self._round.type(nick, move, now)
            case messages.Ready():
                member.signal("player_ready")
                self._has_changed = True
            case messages.Clock():
                member.clock.answered(move.at, now)
            case messages.Team():
                self._adjusted(nick, move.nick).team = require_within("team", move.team, 1, messages.MOST_TEAMS)
                self._has_changed = True
            case messages.Handicap():
                percent = move.percent and require_within("percent", move.percent, 0, 100)
                self._adjusted(nick, move.nick).handicap = percent
                self._has_changed = True
            case _:
                raise Refusal("not_playing")
        return reply, self._settle(now)

    def expire(self, now: float) -> Mail:
        for member in [member for member in self._members.values() if member.dropped_until <= now]:
            self._remove(member, messages.TypingLeft("left"), now)
        if now >= self._ready_until:
            self._stop_waiting(now)
        return self._settle(now)

    def announce(self, now: float) -> Mail:
        result, self._unannounced = self._unannounced, None
        assert result is not None
        bests = [member.nick for member in self._members.values() if self._credit(member, result)]
        ending = messages.TypingEnded(result.winners, result.players, result.seconds, bests)
        self._tell_all(ending)
        for member in self._members.values():
            member.unheard_ending = None if member.dropped_until == math.inf else ending
            member.signal("game_end")
            self._probe(member, now)
        self._has_changed = True
        return self._settle(now)

    def leave(self, nick: str, now: float) -> Mail:
        self._remove(self._members[nick], messages.TypingLeft("left"), now)
        return self._settle(now)

    def disconnect(self, nick: str, now: float) -> Mail:
        self._members[nick].dropped_until = now + COMEBACK_SECONDS
        return self._settle(now)

    def reconnect(self, nick: str, now: float) -> Mail:
        member = self._members[nick]
        member.dropped_until = math.inf
        if member.unheard_ending:
            self._mail.append((nick, member.unheard_ending))
            member.unheard_ending = None
        self._mail.append((nick, self._view(now)))
        if self._round and member.state == "running":
            self._round.show(nick, now)
        return self._welcome(member, now)

    @property
    def _host(self) -> str:
        return next(iter(self._members))

    @property
    def _is_running(self) -> bool:
        return self._round is not None or self._unannounced is not None

    def _welcome(self, member: _Member, now: float) -> Mail:
        self._probe(member, now)
        mail = self._settle(now)
        return [*mail, (member.nick, messages.TypingStandings(self._standings))] if self._round else mail

    def _probe(self, member: _Member, now: float) -> None:
        member.clock.probed_at, member.clock.allowance = now, 0.0
        self._mail.append((member.nick, messages.TypingClock()))

    def _require_host(self, nick: str) -> None:
        if nick != self._host:
            raise Refusal("not_host", nick=self._host)
        if self._is_running:
            raise Refusal("round_running")

    def _adjusted(self, by: str, typed: str) -> _Member:
        self._require_host(by)
        for member in self._members.values():
            if nick_key(member.nick) == nick_key(typed):
                return member
        raise Refusal("unknown_user", "here", nick=typed)

    def _remove(self, member: _Member, farewell: messages.TypingLeft, now: float) -> None:
        del self._members[member.nick]
        if self._round and member.state == "running":
            self._round.abandon(member.nick, now)
        self._mail.append((member.nick, farewell))
        self._has_changed = True

    def _credit(self, member: _Member, result: TypingResult) -> bool:
        """Whether the result is a personal best."""
        before = member.totals
        if member.nick in result.nicks():
            member.totals = result.credit(member.nick, before)
        return member.totals != before

    def _in_state(self, state: State) -> list[_Member]:
        return [member for member in self._members.values() if member.state == state]

    def _settle(self, now: float) -> Mail:
        if self._round is not None:
            self._follow_round(self._round, now)
        elif self._unannounced is None:
            self._follow_lobby(now)
        if self._has_changed and self._members:
            self._tell_all(self._view(now))
        self._has_changed = False
        due = min(self._ready_until, self._standings_due, self._round.due() if self._round else math.inf)
        for member in self._members.values():
            if member.dropped_until < due:
                due = member.dropped_until
        self.deadline = None if due == math.inf else due
        mail = self._mail.copy()
        self._mail.clear()
        return mail

    def _follow_lobby(self, now: float) -> None:
        ready = self._in_state("ready")
        if ready and len(ready) < len(self._members):
            self._ready_until = min(self._ready_until, now + READY_SECONDS)
        elif len(ready) >= MODES[self.settings.mode].fewest:
            self._start(now)
        else:
            self._ready_until = math.inf

    def _stop_waiting(self, now: float) -> None:
        """Start without the idle. They lose their places if that leaves too few, or if it happens twice running."""
        can_start = len(self._in_state("ready")) >= MODES[self.settings.mode].fewest
        for member in self._in_state("settings"):
            had_time = member.joined + READY_SECONDS <= now
            if had_time and (member.sat_out or not can_start):
                self._remove(member, messages.TypingLeft("idle"), now)
        self._ready_until, self._has_changed = math.inf, True
        if can_start:
            self._start(now)

    def _start(self, now: float) -> None:
        ready = self._in_state("ready")
        if MODES[self.settings.mode].has_teams and len({member.team for member in ready}) < 2:
            for position, member in enumerate(ready):
                member.team = position % 2 + 1
        for member in self._members.values():
            member.sat_out = member.state != "ready"
            member.signal("game_start")
        typists = [Typist(member.nick, member.team, member.handicap, member.clock) for member in ready]
        self._round = Round(self.settings, typists, self._pool, self._random, now, self._mail)
        self._standings = self._round.standings()
        self._tell_all(messages.TypingStandings(self._standings))
        self._ready_until, self._standings_due, self._has_changed = math.inf, now + STANDINGS_SECONDS, True

    def _follow_round(self, round: Round, now: float) -> None:
        round.catch_up(now)
        if round.is_over(now):
            self.result = self._unannounced = round.result(self._new_id(), now)
            self._round, self._standings_due = None, math.inf
            return
        for member in self._members.values():
            if member.state == "running" and not round.lives(member.nick):
                member.signal("player_out")
                self._has_changed = True
        if now >= self._standings_due - _STANDINGS_EARLY_SECONDS:
            before, self._standings = self._standings, round.standings()
            if changed := [new for new, old in zip(self._standings, before, strict=True) if new != old]:
                self._tell_all(messages.TypingStandings(changed))
            if changed or now >= self._standings_due:
                self._standings_due = max(now, self._standings_due) + STANDINGS_SECONDS

    def _view(self, now: float) -> messages.TypingRoom:
        members = [messages.Member(each.nick, each.state, each.team, each.handicap) for each in self._members.values()]
        seconds = None if self._ready_until == math.inf else round(self._ready_until - now, 1)
        return messages.TypingRoom(self.number, self._host, self.settings, members, self._is_running, seconds)

    def _tell_all(self, event: Event) -> None:
        self._mail.extend((nick, event) for nick in self._members)
