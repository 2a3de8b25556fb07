"""Data for the store's tests."""

from attrs import define, evolve, fields

from wq.domain.accounts import Account, Token
from wq.domain.results import DuelResult, DuelSheet, DuelTally, Recap, Result
from wq.domain.vocabulary import RESULT_TYPES
from wq.domain.words import Selection

ENDED = 1_800_000_000.25


def token(name):
    return Token(f"digest-{name}", ENDED + 3600)


def duel(number, winner="anna", loser="bob", ended=None, answer='città "\\\n😀'):
    """Worth 5 to the winner and -1 to the loser. By default a higher number ends later."""
    sheets = [
        DuelSheet(DuelTally(winner, 1, 0, 0, 2, 3), ["net"], [True]),
        DuelSheet(DuelTally(loser, 0, 1, 0, -1, 0), [answer], [False]),
    ]
    ended = ENDED + number if ended is None else ended
    return DuelResult(f"duel-{number}", ended, Selection("easy", None), ["rete"], ["net"], sheets, winner)


@define
class Solitaire(Result):
    """A second game, worth one point."""

    game = "solitaire"

    nick: str

    def nicks(self):
        return [self.nick]

    def credit(self, nick, totals):
        return evolve(totals, score=totals.score + 1)

    def recap(self, nick):
        return Recap(self.game, self.ended, "won", 1, [])


def add_solitaire(case):
    RESULT_TYPES[Solitaire.game] = Solitaire
    case.addCleanup(RESULT_TYPES.pop, Solitaire.game)


async def contents(store, nicks, words=()):
    """All that the interface shows of these players and words."""
    accounts = [
        Account(*(getattr(account, field.name) for field in fields(Account))) for account in await store.accounts(nicks)
    ]
    histories = {account.nick: list(await store.history(account.nick, 1000)) for account in accounts}
    return accounts, histories, {word: list(known) for word, known in (await store.translations(words)).items()}
