"""Classes and their members."""

from collections.abc import Callable
from contextlib import suppress
from random import SystemRandom
from typing import TypeVar

from attrs import frozen
from twisted.internet.defer import Deferred, FirstError, gatherResults
from twisted.internet.interfaces import IReactorTime

from wq.domain.accounts import Account
from wq.domain.events import FriendRemoved
from wq.domain.nicks import nick_key
from wq.domain.refusal import Refusal, require_within
from wq.domain.school import messages
from wq.domain.school.desk import (
    MOST_CLASSES,
    Classroom,
    Desk,
    JoinCode,
    checked_name,
    full_name,
    name_key,
    short_name,
    teacher_of,
)
from wq.domain.school.messages import ClassChanged, ClassDetails, Named
from wq.domain.school.pupils import code_key, join_code, may_meet
from wq.services.lookups import own_account
from wq.services.reach import Reach
from wq.services.school.desks import Desks
from wq.services.session import Session, handles
from wq.services.store.interface import Store
from wq.text.qr import qr_rows

MOST_EXTRA_PERCENT = 200

D = TypeVar("D", bound=ClassDetails)


@frozen
class Classes:
    """`public_url` gives the address of the browser client."""

    _clock: IReactorTime
    _store: Store
    _reach: Reach
    _desks: Desks
    _public_url: Callable[[], str]

    @handles(messages.Classes)
    async def listing(self, session: Session, command: messages.Classes) -> messages.ListOfClasses:
        """All that a pupil learns of the others: their nicks, and who is online."""
        account = await own_account(self._store, session)
        taught = (await self._desks.read(account.nick)).classes.values() if account.teacher else ()
        summaries = []
        for id in [*(full_name(account.nick, classroom.name) for classroom in taught), *account.classes]:
            nicks = [member.nick for member in await self._members(id)]
            online = await self._reach.statuses(nicks)
            pupils = [messages.Classmate(nick, nick in online) for nick in nicks]
            summaries.append(messages.ClassSummary(short_name(id), teacher_of(id), pupils))
        return messages.ListOfClasses(summaries)

    @handles(messages.JoinClass)
    async def join(self, session: Session, command: messages.JoinClass) -> Named:
        nick = session.nick
        id = await self.with_code(command.code, nick)
        if teacher_of(id) == nick:
            raise Refusal("bad_request", "own_class")
        await self._store.join_class(nick, id)
        return Named(short_name(id))

    async def with_code(self, typed: str, nick: str) -> str:
        """The class that `nick` may join with this code."""
        pointer = await self._store.document(JoinCode, code_key(typed))
        teacher = await self._store.account(pointer.teacher) if pointer else None
        desk = await self._store.document(Desk, teacher.nick) if teacher and teacher.teacher else None
        classroom = desk.classes.get(name_key(pointer.name)) if pointer and desk else None
        if not (pointer and classroom and classroom.code == code_key(typed)) or nick in classroom.removed:
            raise Refusal("bad_code")
        return full_name(pointer.teacher, classroom.name)

    @handles(messages.CreateClass)
    async def create(self, session: Session, command: messages.CreateClass) -> ClassDetails:
        teacher, name = session.nick, checked_name(command.classroom)
        classroom = Classroom(name, join_code(SystemRandom()), self._clock.seconds())

        def add(desk: Desk) -> None:
            if name_key(name) in desk.classes:
                raise Refusal("name_taken", name=name)
            if len(desk.classes) >= MOST_CLASSES:
                raise Refusal("limit_reached", "classes", most=MOST_CLASSES)
            desk.classes[name_key(name)] = classroom

        await self._desks.change(teacher, add)
        await self._point(classroom.code, JoinCode(teacher, name))
        return await self._details(teacher, classroom, ClassDetails)

    @handles(messages.ShowClass)
    async def show(self, session: Session, command: messages.ShowClass) -> ClassDetails:
        teacher = session.nick
        return await self._details(
            teacher, (await self._desks.read(teacher)).classroom(command.classroom), ClassDetails
        )

    @handles(messages.NewCode)
    async def renew_code(self, session: Session, command: messages.NewCode) -> ClassDetails:
        teacher, code = session.nick, join_code(SystemRandom())
        old = (await self._desks.read(teacher)).classroom(command.classroom)

        def renew(classroom: Classroom) -> None:
            classroom.code, classroom.removed = code, []

        await self._point(code, JoinCode(teacher, old.name))
        classroom = await self._edit(teacher, old.name, renew)
        await self._point(old.code, None)
        return await self._details(teacher, classroom, ClassDetails)

    @handles(messages.RemovePupil)
    async def remove(self, session: Session, command: messages.RemovePupil) -> ClassChanged:
        teacher = session.nick
        id, pupil = await self._pupil(teacher, command.classroom, command.nick)

        def forget(classroom: Classroom) -> None:
            classroom.extra_time.pop(pupil, None)
            classroom.removed.append(pupil)

        classroom = await self._edit(teacher, command.classroom, forget)
        await self._store.leave_class(pupil, id)
        await self._part_from_classmates(pupil)
        return await self._details(teacher, classroom, ClassChanged)

    @handles(messages.ExtraTime)
    async def extra_time(self, session: Session, command: messages.ExtraTime) -> ClassChanged:
        teacher = session.nick
        _, pupil = await self._pupil(teacher, command.classroom, command.nick)
        percent = require_within("percent", command.percent, 0, MOST_EXTRA_PERCENT)
        classroom = await self._edit(teacher, command.classroom, lambda each: each.extra_time.update({pupil: percent}))
        return await self._details(teacher, classroom, ClassChanged)

    @handles(messages.DeleteClass)
    async def delete(self, session: Session, command: messages.DeleteClass) -> Named:
        teacher = session.nick
        classroom = (await self._desks.read(teacher)).classroom(command.classroom)
        await self.disband(teacher, classroom)
        await self._desks.change(teacher, lambda desk: desk.classes.pop(name_key(classroom.name), None))
        return Named(classroom.name)

    async def disband(self, teacher: str, classroom: Classroom) -> None:
        await self._point(classroom.code, None)
        id = full_name(teacher, classroom.name)
        leaving = [Deferred.fromCoroutine(self._store.leave_class(each.nick, id)) for each in await self._members(id)]
        try:
            await gatherResults(leaving, consumeErrors=True)  # Together, they share one write.
        except FirstError as error:
            error.subFailure.raiseException()

    async def _part_from_classmates(self, nick: str) -> None:
        """End the friendships that only the class allowed, or a removed pupil would still reach its accounts."""
        [pupil] = await self._store.accounts([nick])
        for friend in await self._store.accounts(pupil.friends):
            if not may_meet(pupil, friend):
                await self._part(nick, friend.nick)

    async def _part(self, one: str, other: str) -> None:
        with suppress(Refusal):  # One of them may just have done so.
            await self._store.remove_friendship(one, other)
            self._reach.notify([one], FriendRemoved(other))
            self._reach.notify([other], FriendRemoved(one))

    async def _point(self, code: str, pointer: JoinCode | None) -> None:
        await self._store.update_document(JoinCode, code, lambda _: pointer)

    async def _edit(self, teacher: str, name: str, edit: Callable[[Classroom], object]) -> Classroom:
        return (await self._desks.change(teacher, lambda desk: edit(desk.classroom(name)))).classroom(name)

    async def _members(self, id: str) -> list[Account]:
        return sorted(await self._store.members(id), key=lambda account: nick_key(account.nick))

    async def _pupil(self, teacher: str, name: str, typed: str) -> tuple[str, str]:
        id = full_name(teacher, (await self._desks.read(teacher)).classroom(name).name)
        pupil = await self._store.account(typed)
        if pupil is None or id not in pupil.classes:
            raise Refusal("unknown_user", "in_class", nick=typed)
        return id, pupil.nick

    async def _details(self, teacher: str, classroom: Classroom, reply: type[D]) -> D:
        members = await self._members(full_name(teacher, classroom.name))
        online = await self._reach.statuses([member.nick for member in members])
        pupils = [
            messages.Pupil(
                each.nick,
                each.nick in online,
                each.created_by == teacher,
                classroom.extra_time.get(each.nick, 0),
            )
            for each in members
        ]
        link = f"{self._public_url()}#class={classroom.code}"
        return reply(classroom.name, classroom.code, link, qr_rows(link), pupils)
