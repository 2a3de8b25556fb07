"""Signing up, in and out."""

from attrs import frozen
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from wq.domain.accounts import Account, Token
from wq.domain.addresses import origin_of
from wq.domain.commands import ChangePassword, Login, Logout, Quit, Register, Resume
from wq.domain.nicks import checked_nick
from wq.domain.refusal import Refusal
from wq.domain.replies import OK, About, LoggedIn, NewToken, Reply
from wq.domain.school.desk import MOST_PUPILS
from wq.services.guessing import Turnstile
from wq.services.matches import Matches
from wq.services.passwords import Passwords
from wq.services.players import Players
from wq.services.pushes import Pushes
from wq.services.reach import Reach
from wq.services.school.classes import Classes
from wq.services.session import Session, handles
from wq.services.store.interface import Store
from wq.services.tokens import find_token, new_token, owner_of
from wq.settings import Registration

_log = Logger()


@frozen
class Accounts:
    _clock: IReactorTime
    _store: Store
    _passwords: Passwords
    _guesses: Turnstile
    _sign_ups: Turnstile | None
    _players: Players
    _reach: Reach
    _pushes: Pushes
    _matches: Matches
    _classes: Classes
    _registration: Registration

    @handles(Register)
    async def register(self, session: Session, command: Register) -> About:
        session.language = command.language or session.language
        if self._registration == "closed":
            raise Refusal("registration_closed")
        if self._registration == "code" and not command.code:
            raise Refusal("code_required")
        nick = checked_nick(command.nick)
        classroom = await self._classes.with_code(command.code, nick) if command.code else None
        if classroom and len(await self._store.members(classroom)) >= MOST_PUPILS:
            raise Refusal("limit_reached", "pupils", most=MOST_PUPILS)
        if await self._store.account(nick):
            raise Refusal("nick_taken", nick=nick)
        if self._sign_ups:
            await self._sign_ups.attempt(origin_of(session.address), session)
        await self._store.create_account(nick, await self._passwords.hash(command.password), None, classroom)
        _log.info("{nick} registered from {address}", nick=nick, address=session.address)
        return About(nick)

    @handles(Login)
    async def login(self, session: Session, command: Login) -> LoggedIn:
        _require_anonymous(session)
        account = await self.verified(session, command.nick, command.password)
        if account.banned:
            raise Refusal("banned")
        self._require_offline(account)
        async with self._reach.claim(account.nick, takes_over=False):
            text, token = new_token(account.nick, account.password_hash, self._clock.seconds())
            await self._store.add_token(account.nick, token)
            account, token = await self.holder_of(text)  # A ban or a new password may have come meanwhile.
            self._require_offline(account)
            return self._admit(session, account, text, token)

    @handles(Resume)
    async def resume(self, session: Session, command: Resume) -> LoggedIn:
        _require_anonymous(session)
        account, _ = await self.holder_of(command.token)
        async with self._reach.claim(account.nick, takes_over=True):
            account, token = await self.holder_of(command.token)  # A ban may have come meanwhile.
            return self._admit(session, account, command.token, token)

    async def holder_of(self, text: str) -> tuple[Account, Token]:
        account = await self._store.account(owner_of(text))
        token = find_token(account, text, self._clock.seconds()) if account else None
        if account is None or token is None or account.banned:
            raise Refusal("bad_token")
        return account, token

    @handles(ChangePassword)
    async def change_password(self, session: Session, command: ChangePassword) -> NewToken:
        account = await self.verified(session, session.nick, command.old)
        password_hash = await self._passwords.hash(command.new)
        text, token = new_token(account.nick, password_hash, self._clock.seconds())
        await self._store.set_password(account.nick, password_hash, token)
        session.token_digest = token.digest
        return NewToken(text)

    @handles(Logout)
    async def logout(self, session: Session, command: Logout) -> Reply:
        """The player is logged out even if the token cannot be ended, which is then the error."""
        nick = session.nick
        self._matches.withdraw(nick)
        self._players.depart(session)
        await self._store.remove_token(nick, session.token_digest)
        return OK

    @handles(Quit)
    async def quit(self, session: Session, command: Quit) -> Reply:
        session.close()
        return await self.logout(session, Logout()) if session.nick else OK

    async def verified(self, session: Session, nick: str, password: str) -> Account:
        account = await self._store.account(nick)
        if account is not None:
            guesser = account.nick, origin_of(session.address)
            await self._guesses.attempt(guesser, session)
            if await self._passwords.matches(account.password_hash, password):
                self._guesses.forget(guesser)
                return account
            _log.warn("Wrong password for {nick} from {address}", nick=account.nick, address=session.address)
        raise Refusal("bad_credentials")

    def _require_offline(self, account: Account) -> None:
        if self._players.is_online(account.nick):
            raise Refusal("already_logged_in", "elsewhere", nick=account.nick)

    def _admit(self, session: Session, account: Account, text: str, token: Token) -> LoggedIn:
        if session.is_closing:
            raise Refusal("not_logged_in")
        session.token_digest = token.digest
        self._players.arrive(session, account.nick)
        udp_token = self._pushes.enrol(account.nick)
        return LoggedIn(account.nick, text, udp_token, self._matches.game_of(account.nick), account.teacher)


def _require_anonymous(session: Session) -> None:
    if session.nick:
        raise Refusal("already_logged_in", nick=session.nick)
