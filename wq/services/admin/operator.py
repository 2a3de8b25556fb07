"""Carrying out the operator's actions. Each returns the text to print."""

from datetime import UTC, datetime
from pathlib import Path

import msgspec
from attrs import frozen
from twisted.internet.interfaces import IReactorTime

from wq.domain.accounts import Account
from wq.domain.nicks import checked_nick, nick_key
from wq.domain.refusal import Refusal
from wq.services.admin import actions
from wq.services.matches import Matches
from wq.services.players import Players
from wq.services.privacy import Privacy
from wq.services.reach import Reach
from wq.services.school.pupils import PupilAccounts
from wq.services.store.interface import Store
from wq.text.layout import table

MOST_LISTED = 1000

_ALL_GAMES = 10**9


@frozen
class Operator:
    _clock: IReactorTime
    _data_path: Path
    _store: Store
    _players: Players
    _reach: Reach
    _matches: Matches
    _pupils: PupilAccounts
    _privacy: Privacy

    async def act(self, action: actions.Action) -> str:
        text: str = await getattr(self, "_" + str(action.__struct_config__.tag).replace("-", "_"))(action)
        return text

    async def _status(self, action: actions.Status) -> str:
        games = ", ".join(f"{game} {count}" for game, count in sorted(self._matches.running().items()))
        return f"Accounts: {await self._store.count_accounts()}\nOnline:   {len(self._players)}\nGames:    {games or 0}"

    async def _list(self, action: actions.List) -> str:
        if action.online:
            found = await self._store.accounts(
                [nick for nick in self._players if nick_key(action.text) in nick_key(nick)]
            )
        else:
            found = await self._store.find_accounts(action.text, MOST_LISTED + 1)
        shown = sorted(found[:MOST_LISTED], key=lambda account: nick_key(account.nick))
        online = await self._reach.statuses([account.nick for account in shown])
        rows = [(each.nick, each.totals.score, each.totals.duels, _notes(each, each.nick in online)) for each in shown]
        more = [f"Only the first {MOST_LISTED} are shown. Give part of a nick."] * (len(found) > MOST_LISTED)
        return "\n".join([*table(["Nick", "Score", "Duels", "Notes"], rows), *more])

    async def _teacher(self, action: actions.Teacher) -> str:
        """A server that takes no sign-ups without a class's code needs its first teacher from somewhere."""
        created = ""
        if not (action.revoke or await self._store.account(action.nick)):
            password = await self._pupils.open_account(checked_nick(action.nick))
            created = f"There was no such account, so it was created with the password {password}\n"
        nick = await self._nick(action.nick)
        await self._store.set_teacher(nick, not action.revoke)
        return f"{created}{nick} is {'no longer' if action.revoke else 'now'} a teacher."

    async def _kick(self, action: actions.Kick) -> str:
        """Tokens end too, or a client would be back at once."""
        account = await self._account(action.nick)
        for token in account.tokens:
            await self._store.remove_token(account.nick, token.digest)
        self._reach.expel(account.nick, "kicked")
        return f"{account.nick} is logged out everywhere."

    async def _ban(self, action: actions.Ban) -> str:
        nick = await self._nick(action.nick)
        await self._store.set_banned(nick, True)
        self._reach.expel(nick, "banned")
        return f"{nick} is banned."

    async def _unban(self, action: actions.Unban) -> str:
        nick = await self._nick(action.nick)
        await self._store.set_banned(nick, False)
        return f"{nick} can log in again."

    async def _reset_password(self, action: actions.ResetPassword) -> str:
        nick = await self._nick(action.nick)
        return f"The new password of {nick} is {await self._pupils.give_new_password(nick)}"

    async def _export(self, action: actions.Export) -> str:
        exported = await self._privacy.export(await self._account(action.nick), 0, _ALL_GAMES)
        return msgspec.json.format(msgspec.json.encode(exported.data)).decode()

    async def _delete(self, action: actions.Delete) -> str:
        account = await self._account(action.nick)
        await self._privacy.delete(account)
        return f"{account.nick} is deleted."

    async def _remove_score(self, action: actions.RemoveScore) -> str:
        nick = await self._nick(action.nick)
        await self._store.remove_score(nick, action.game)
        return f"{nick} has no {action.game} score now."

    async def _backup(self, action: actions.Backup) -> str:
        stamp = f"{datetime.fromtimestamp(self._clock.seconds(), UTC):%Y%m%d-%H%M%S}"
        path = Path(action.path) if action.path else self._data_path / "backups" / f"wq-{stamp}.tar"
        await self._store.backup(path)
        return f"Backed up to {path}"

    async def _restore(self, action: actions.Restore) -> str:
        def clear() -> None:
            self._matches.abort_all("restoring")
            self._players.dismiss_all("restoring")

        return restored_text(await self._store.restore(Path(action.path), clear))

    async def _account(self, typed: str) -> Account:
        account = await self._store.account(typed)
        if account is None:
            raise Refusal("unknown_user", nick=typed)
        return account

    async def _nick(self, typed: str) -> str:
        return (await self._account(typed)).nick


def restored_text(replaced: Path) -> str:
    return f"Restored. The data from before is in {replaced}"


def _notes(account: Account, is_online: bool) -> str:
    notes = {
        "online": is_online,
        "teacher": account.teacher,
        f"created by {account.created_by}": account.created_by,
        "banned": account.banned,
    }
    return ", ".join(note for note, applies in notes.items() if applies)
