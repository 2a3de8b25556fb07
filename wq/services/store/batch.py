"""Turning waiting changes and results into the lines of one write."""

from pathlib import Path

from wq.domain.results import Result
from wq.services.store.changes import Change, Played, unknown_among
from wq.services.store.history import history_line, past_games
from wq.services.store.journal import journal_entry
from wq.services.store.state import State, StoredAccount

Outcome = Change | Exception | None
"""The change to apply, the reason why the item cannot be saved, or None for a repeated result."""


class Batch:
    """Lays results out after the history's end. A player's later result builds on an earlier one here."""

    def __init__(self, state: State, history_path: Path) -> None:
        self.journal_entries: list[bytes] = []
        self.history_lines: list[bytes] = []
        self._state, self._history_path, self._end = state, history_path, state.history_size
        self._ids: set[str] = set()
        self._credited: dict[str, StoredAccount] = {}

    def add(self, item: Change | Result) -> Outcome:
        """An item that fails leaves no trace, so that it costs other players nothing."""
        try:
            return self._add_change(item) if isinstance(item, Change) else self._add_result(item)
        except Exception as error:
            return error

    def _add_change(self, change: Change) -> Change:
        self.journal_entries.append(journal_entry(change))
        return change

    def _add_result(self, result: Result) -> Played | None:
        nicks = result.nicks()
        if refusal := unknown_among(nicks, self._state):
            raise refusal
        if result.id in self._ids or self._is_recorded(result, self._state[nicks[0]]):
            return None
        accounts = [self._credited.get(nick) or self._state[nick] for nick in nicks]
        line = history_line(result, {account.nick: account.last_game for account in accounts}, self._end)
        totals = {account.nick: result.credit(account.nick, account.totals) for account in accounts}
        played = Played(self._end, self._end + len(line), result.ended, totals)
        self._add_change(played)
        for account in accounts:
            self._credited[account.nick] = played.credited(account, totals[account.nick])
        self._ids.add(result.id)
        self.history_lines.append(line)
        self._end = played.end
        return played

    def _is_recorded(self, result: Result, account: StoredAccount) -> bool:
        """A result that ended after a player's latest is new, so the history is seldom searched."""
        if result.ended > account.last_ended:
            return False
        earlier = past_games(self._history_path, account.nick, account.last_game, result.game)
        return any(past.id == result.id for past in earlier)
