"""Scores, rankings and past games."""

from collections.abc import Callable
from operator import attrgetter

from attrs import frozen

from wq.domain.commands import History, Ranking, Review, Score
from wq.domain.ranking import ranked
from wq.domain.refusal import Refusal, require_within
from wq.domain.replies import PastDuel, PastGames, Scorecard, Standings
from wq.domain.results import Totals
from wq.domain.vocabulary import DUEL_GAMES
from wq.services.lookups import own_account, require_no_round
from wq.services.matches import Matches
from wq.services.session import Session, handles
from wq.services.store.interface import Store

DEEPEST_HISTORY = 100

_MEASURES: dict[str, Callable[[Totals], int]] = {
    "duel": attrgetter("score"),
    "typing": lambda totals: totals.typing_best("solo"),
    "dungeon": lambda totals: totals.dungeon.best_streak if totals.dungeon else 0,
}


@frozen
class Records:
    _store: Store
    _matches: Matches

    @handles(Score)
    async def score(self, session: Session, command: Score) -> Scorecard:
        totals = (await own_account(self._store, session)).totals
        return Scorecard(totals.score, totals.duels, totals.duels_won, totals.typing, totals.dungeon)

    @handles(Ranking)
    async def ranking(self, session: Session, command: Ranking) -> Standings:
        own = await own_account(self._store, session)
        circle = [own, *await self._store.accounts(own.friends)]
        measure = _MEASURES[command.game]
        return Standings(ranked({account.nick: measure(account.totals) for account in circle}))

    @handles(History)
    async def history(self, session: Session, command: History) -> PastGames:
        nick = session.nick
        results = await self._store.history(nick, require_within("count", command.count, 1, DEEPEST_HISTORY))
        return PastGames([result.recap(nick) for result in results])

    @handles(Review)
    async def review(self, session: Session, command: Review) -> PastDuel:
        nick = session.nick
        require_no_round(self._matches, nick)
        games = await self._store.history(
            nick, require_within("number", command.number, 1, DEEPEST_HISTORY), *DUEL_GAMES
        )
        duel = next((game.duel_of(nick) for game in games[command.number - 1 :]), None)
        if duel is None:
            raise Refusal("no_duel")
        return PastDuel(duel.winner, [sheet.tally for sheet in duel.sheets], duel.review(nick))
