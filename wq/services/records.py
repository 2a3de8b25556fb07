"""Scores, rankings and past games."""

from attrs import frozen

from wq.domain.commands import History, Ranking, Review, Score
from wq.domain.ranking import ranked
from wq.domain.refusal import Refusal
from wq.domain.replies import PastDuel, PastGames, Scorecard, Standings
from wq.domain.results import DuelResult
from wq.services.lookups import own_account
from wq.services.session import Session, handles
from wq.services.store.interface import Store

DEEPEST_HISTORY = 100


@frozen
class Records:
    _store: Store

    @handles(Score)
    async def score(self, session: Session, command: Score) -> Scorecard:
        totals = (await own_account(self._store, session.nick)).totals
        return Scorecard(totals.score, totals.duels, totals.duels_won)

    @handles(Ranking)
    async def ranking(self, session: Session, command: Ranking) -> Standings:
        own = await own_account(self._store, session.nick)
        circle = [own, *await self._store.accounts(own.friends)]
        return Standings(ranked({account.nick: account.totals.score for account in circle}))

    @handles(History)
    async def history(self, session: Session, command: History) -> PastGames:
        nick = session.nick
        results = await self._store.history(nick, _in_reach("count", command.count))
        return PastGames([result.recap(nick) for result in results])

    @handles(Review)
    async def review(self, session: Session, command: Review) -> PastDuel:
        nick = session.nick
        duels = await self._store.history(nick, _in_reach("number", command.number), DuelResult.game)
        match duels[command.number - 1 :]:
            case [DuelResult() as duel]:
                return PastDuel(duel.winner, [sheet.tally for sheet in duel.sheets], duel.review(nick))
        raise Refusal("no_duel")


def _in_reach(name: str, depth: int) -> int:
    if not 1 <= depth <= DEEPEST_HISTORY:
        raise Refusal("bad_request", "range", name=name, least=1, most=DEEPEST_HISTORY)
    return depth
