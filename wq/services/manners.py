"""Commands about the conversation itself."""

from attrs import frozen

from wq.catalogue import say
from wq.domain.commands import Help, Lang, Ping
from wq.domain.replies import OK, CommandHelp, LanguageSet, Menu, Reply
from wq.domain.vocabulary import TABLE
from wq.services.session import Session, handles
from wq.services.store.interface import Store
from wq.text.parsing import row_named, usage


@frozen
class Manners:
    _store: Store

    @handles(Help)
    async def help(self, session: Session, command: Help) -> Menu:
        account = await self._store.account(session.nick) if session.nick else None
        offered = [row for row in TABLE if row.listed and (row.group != "teaching" or (account and account.teacher))]
        rows = [row_named(command.command.removeprefix("/"))] if command.command else offered
        language = session.language
        return Menu(
            [
                CommandHelp(row.name, usage(row), list(row.aliases), row.group, say(language, f"help.{row.name}"))
                for row in rows
            ]
        )

    @handles(Lang)
    def lang(self, session: Session, command: Lang) -> LanguageSet:
        session.language = command.language or ("it" if session.language == "en" else "en")
        return LanguageSet(session.language)

    @handles(Ping)
    def ping(self, session: Session, command: Ping) -> Reply:
        return OK
