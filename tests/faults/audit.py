"""What must hold of any store, worked out without the server's own arithmetic."""

import shutil
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from tests.support.world import Gate, now
from wq.services.store.folder import DataFolder
from wq.services.store.json_store import JsonStore

ALL = 10**9


@contextmanager
def opened_copy(folder):
    """The original stays as it was found, since opening a folder also mends it."""
    with tempfile.TemporaryDirectory(prefix="wq-test-") as scratch:
        store = JsonStore(DataFolder(Path(shutil.copytree(folder, f"{scratch}/copy"))), Gate(), Gate())
        try:
            yield store
        finally:
            now(store.close())


def assert_sound(store, nick):
    """Each friendship is mutual and each game is there once, and the totals are their sum. Returns the games."""
    account, games = now(store.account(nick)), now(store.history(nick, ALL))
    assert len({game.id for game in games}) == len(games), nick
    for friend in account.friends:
        assert now(store.account(friend)).friends.count(nick) == account.friends.count(friend) == 1, (nick, friend)

    totals = account.totals
    duels = [duel for game in games if (duel := game.duel_of(nick)) and not duel.bot]
    tallies = [sheet.tally for duel in duels for sheet in duel.sheets if sheet.tally.nick == nick]
    summed = sum(each.points + each.bonus for each in tallies), len(duels), sum(duel.winner == nick for duel in duels)
    assert (totals.score, totals.duels, totals.duels_won) == summed, (nick, totals, summed)

    outcomes = Counter(game.outcome for game in games if game.game == "dungeon")
    for outcome in ("won", "drawn", "lost"):
        assert getattr(totals.dungeon, outcome, 0) == outcomes[outcome], (nick, totals, outcomes)

    bests = Counter()
    for game in (game for game in games if game.game == "typing"):
        [tally] = [each for each in game.players if each.nick == nick]
        bests |= Counter({game.settings.mode: tally.score if tally.ranked else 0})
    assert {best.mode: best.score for best in totals.typing} == bests, (nick, totals, bests)
    return games
