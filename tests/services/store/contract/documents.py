from attrs import Factory, define

from tests.services.store.contract.fixture import Fixture
from wq.domain.refusal import Refusal


@define
class Note:
    kind = "note"

    lines: list[str] = Factory(list)


@define
class Memo(Note):
    kind = "memo"


class DocumentsContract(Fixture):
    def append(self, key, line, kind=Note):
        return self.store.update_document(kind, key, lambda note: kind([*(note or kind()).lines, line]))

    async def test_a_document_is_kept_by_kind_and_exact_key(self):
        keys = ["anna", "ANNA", "../snapshot", "", "città " * 100]
        for key in keys:
            self.assertEqual(await self.append(key, key), Note([key]))
        await self.append("anna", "memo", Memo)
        self.store = await self.reopen()
        self.assertEqual([await self.store.document(Note, key) for key in keys], [Note([key]) for key in keys])
        self.assertEqual([await self.store.document(Memo, key) for key in keys[:2]], [Memo(["memo"]), None])

    async def test_none_deletes_a_document_whether_or_not_there_is_one(self):
        await self.append("anna", "one")
        for key in ("anna", "bob"):
            self.assertIsNone(await self.store.update_document(Note, key, lambda _: None))
        self.store = await self.reopen()
        self.assertIsNone(await self.store.document(Note, "anna"))

    async def test_simultaneous_changes_all_count(self):
        lines = list(map(str, range(20)))
        await self.all_succeed(self.append("anna", line) for line in lines)
        self.assertCountEqual((await self.store.document(Note, "anna")).lines, lines)

    async def test_neither_a_refused_change_nor_a_reader_alters_a_document(self):
        def spoil(note):
            note.lines.clear()
            raise Refusal("name_taken")

        await self.append("anna", "one")
        await self.refused("name_taken", self.store.update_document(Note, "anna", spoil))
        (await self.store.document(Note, "anna")).lines.clear()
        self.assertEqual(await self.store.document(Note, "anna"), Note(["one"]))
