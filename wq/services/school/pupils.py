"""Accounts that a teacher makes and looks after."""

from itertools import islice
from random import SystemRandom

from attrs import frozen

from wq.catalogue import explain
from wq.domain.refusal import Refusal
from wq.domain.school.desk import MOST_PUPILS, full_name
from wq.domain.school.messages import CreatePupils, ResetPassword, Skipped, Slip, Slips
from wq.domain.school.pupils import names_in, nicks_for, printable_password
from wq.services.passwords import Passwords
from wq.services.reach import Reach
from wq.services.school.desks import Desks
from wq.services.session import Session, handles
from wq.services.store.interface import Store

_MOST_NAMESAKES = 999


@frozen
class PupilAccounts:
    _store: Store
    _passwords: Passwords
    _reach: Reach
    _desks: Desks

    @handles(CreatePupils)
    async def create(self, session: Session, command: CreatePupils) -> Slips:
        """One at a time, which leaves a hashing thread for everyone else's logins."""
        teacher, names = session.nick, names_in(command.names)
        id = full_name(teacher, (await self._desks.read(teacher)).classroom(command.classroom).name)
        members = await self._store.members(id)
        if not names:
            raise Refusal("bad_request", "names")
        if len(members) + len(names) > MOST_PUPILS:
            raise Refusal("limit_reached", "pupils", most=MOST_PUPILS)
        slips, earlier = Slips([], []), {each.nick for each in members if each.created_by == teacher}
        for name in names:
            try:
                slips.accounts.append(await self._create(teacher, id, name, earlier))
            except Refusal as refusal:
                slips.skipped.append(Skipped(name, explain(session.language, refusal)))
        return slips

    @handles(ResetPassword)
    async def reset(self, session: Session, command: ResetPassword) -> Slips:
        teacher = await self._desks.teacher(session.nick)
        pupil = await self._store.account(command.nick)
        if pupil is None or pupil.created_by != teacher.nick or pupil.teacher:
            raise Refusal("not_your_pupil", nick=command.nick)
        return Slips([Slip("", pupil.nick, await self.give_new_password(pupil.nick))], [])

    async def give_new_password(self, nick: str) -> str:
        """Whoever knew the old one is thrown out."""
        password = printable_password(SystemRandom())
        await self._store.set_password(nick, await self._passwords.hash(password), None)
        self._reach.expel(nick, "password_reset")
        return password

    async def open_account(self, nick: str, teacher: str | None = None, classroom: str | None = None) -> str:
        """Returns its password."""
        password = printable_password(SystemRandom())
        await self._store.create_account(nick, await self._passwords.hash(password), teacher, classroom)
        return password

    async def _create(self, teacher: str, classroom: str, name: str, earlier: set[str]) -> Slip:
        """Each of the class's `earlier` accounts stands for one name, so a list pasted again adds only newcomers."""
        for nick in islice(nicks_for(name), _MOST_NAMESAKES):
            if nick in earlier:
                earlier.remove(nick)
                raise Refusal("nick_taken", "in_class", nick=nick)
            if await self._store.account(nick) is None:
                return Slip(name, nick, await self.open_account(nick, teacher, classroom))
        raise Refusal("nick_taken", nick=name)
