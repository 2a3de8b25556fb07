"""A teacher's own word lists."""

import re

import msgspec
from attrs import frozen

from wq.domain.refusal import Refusal
from wq.domain.school.desk import MOST_LISTS, Desk, OwnList, checked_name, full_name, name_key
from wq.domain.school.messages import DeleteList, Named
from wq.domain.words import Languages
from wq.services.chores import Chores
from wq.services.ids import new_id
from wq.services.school.desks import Desks
from wq.services.session import Session, handles
from wq.services.store.interface import Store
from wq.services.wordlists.packing import Contents, Reading, Understood, read_and_pack


@frozen
class OwnLists:
    _store: Store
    _desks: Desks
    _chores: Chores

    async def preview(self, teacher: str, languages: Languages, data: bytes) -> Understood:
        return (await self._read(teacher, languages, data))[0]

    async def save(self, teacher: str, typed_name: str, languages: Languages, data: bytes) -> Understood:
        """A list of the same name is replaced, and keeps the answers that were accepted for it."""
        name, key = checked_name(typed_name), new_id()
        understood, contents = await self._read(teacher, languages, data)
        unused = [key]

        def shelve(desk: Desk) -> None:
            old = desk.lists.get(name_key(name))
            if old is None and len(desk.lists) >= MOST_LISTS:
                raise Refusal("limit_reached", "lists", most=MOST_LISTS)
            desk.lists[name_key(name)] = OwnList(
                old.name if old else name,
                key,
                understood.languages,
                understood.words,
                understood.levels,
                understood.topics,
            )
            unused[:] = [old.contents] if old else []

        await self._store.update_document(Contents, key, lambda _: contents)
        try:
            await self._desks.change(teacher, shelve)
        except Refusal:
            unused[:] = [key]
            raise
        finally:
            for each in unused:
                await self.discard(each)
        return understood

    @handles(DeleteList)
    async def delete(self, session: Session, command: DeleteList) -> Named:
        teacher = session.nick
        own = (await self._desks.read(teacher)).own_list(command.list.removeprefix(full_name(teacher, "")))

        def remove(desk: Desk) -> None:
            desk.lists.pop(name_key(own.name), None)
            for addition in desk.additions:  # They still mend their rounds, but no later list of this name.
                if addition.list == full_name(teacher, own.name):
                    addition.list = ""

        await self._desks.change(teacher, remove)
        await self.discard(own.contents)
        return Named(own.name)

    async def discard(self, contents: str) -> None:
        await self._store.update_document(Contents, contents, lambda _: None)

    async def _read(self, teacher: str, languages: Languages, data: bytes) -> tuple[Understood, Contents]:
        """A language that is left empty is the file's own."""
        await self._desks.teacher(teacher)
        reading = msgspec.json.decode(await self._chores.run(read_and_pack, data), type=Reading)
        if reading.understood is None or reading.contents is None:
            raise Refusal("unreadable_list", problem=reading.problem)
        first, second = (given or own for given, own in zip(languages, reading.understood.languages, strict=True))
        if first == second or not all(re.fullmatch("[a-z]{2,3}", code) for code in (first, second)):
            raise Refusal("bad_request", "languages")
        return msgspec.structs.replace(reading.understood, languages=(first, second)), reading.contents
