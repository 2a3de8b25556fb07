"""Two stores on one database, and the same answers as from JSON files."""

from random import Random

from attrs import Factory, define

from tests.services.store.contract.fixture import NICKS, outcome, together
from tests.services.store.postgres.case import DatabaseCase
from tests.services.store.samples import contents, duel, token
from tests.support.world import Gate, temporary_folder
from wq.domain.results import Totals
from wq.domain.school.desk import MOST_PUPILS
from wq.services.store.folder import DataFolder
from wq.services.store.json_store import JsonStore


@define
class Note:
    kind = "note"

    lines: list[str] = Factory(list)


def append(store, key, line):
    return store.update_document(Note, key, lambda note: Note([*(note or Note()).lines, line]))


def random_changes(seed, count):
    """Method names and their arguments, many of which get refused."""
    random = Random(seed)
    for number in range(count):
        nick, other = random.sample([*NICKS, "carla"], 2)
        classroom, flag = random.choice(["prof/3A", "prof/4B"]), random.random() < 0.5
        yield random.choice(
            [
                *[("create_account", nick, "hash", *((other, classroom) if flag else ()))] * 4,
                *[("record_result", duel(number, nick, other, answer="a\0b"))] * 3,
                *[("add_token", nick, token(number))] * 4,
                *[(name, nick, other) for name in ("add_friendship", "remove_friendship", "block", "unblock")],
                *[("add_friendship", nick, other), ("unblock", nick, other)],
                ("leave_class", nick, classroom),
                ("join_class", nick, f"prof/{number}"),
                ("set_password", nick, f"hash {number}", token(number) if flag else None),
                ("set_teacher", nick, flag),
                ("set_banned", nick, flag),
                ("remove_score", nick, "duel"),
                ("delete_account", nick),
            ]
        )


class RacingTests(DatabaseCase):
    async def setUp(self):
        super().setUp()
        self.stores = self.one, self.other = await self.populated(), await self.open()

    async def test_results_from_both_count_once_each(self):
        results = [duel(number, NICKS[number % 3], NICKS[(number + 1) % 3]) for number in range(60)]
        for at in range(0, 60, 4):
            some = results[at : at + 4]
            outcomes = await together(*map(self.one.record_result, some), *map(self.other.record_result, some[::-1]))
            self.assertEqual(set(outcomes), {"ok"})
        self.assertEqual([account.totals for account in await self.one.accounts(NICKS)], [Totals(80, 40, 20)] * 3)

    async def test_one_store_gets_a_nick(self):
        for number in range(20):
            outcomes = await together(
                self.one.create_account(f"new{number}", "hash"), self.other.create_account(f"NEW{number}", "hash")
            )
            self.assertCountEqual(outcomes, ["ok", "nick_taken"])

    async def test_a_class_takes_no_more_than_its_limit(self):
        pupils = [f"pupil{number}" for number in range(MOST_PUPILS + 10)]
        await together(*(self.one.create_account(nick, "hash") for nick in pupils))
        await together(*(self.stores[at % 2].join_class(nick, "prof/3A") for at, nick in enumerate(pupils)))
        self.assertEqual(len(await self.other.members("prof/3A")), MOST_PUPILS)

    async def test_every_change_to_a_document_counts_from_its_creation_on(self):
        lines = list(map(str, range(40)))
        await together(*(append(self.stores[at % 2], "key", line) for at, line in enumerate(lines)))
        self.assertCountEqual((await self.one.document(Note, "key")).lines, lines)

    async def test_two_players_deleted_at_once_leave_nothing_of_their_games(self):
        await together(*(self.one.record_result(duel(number)) for number in range(250)))
        outcomes = await together(self.one.delete_account("anna"), self.other.delete_account("bob"))
        self.assertEqual((outcomes, self.sql("SELECT count(*) FROM results")), (["ok", "ok"], [(0,)]))

    async def test_no_mixture_of_simultaneous_changes_fails_for_a_reason_but_the_rules(self):
        changes = enumerate(random_changes(1, 600))
        outcomes = await together(*(getattr(self.stores[at % 2], name)(*rest) for at, (name, *rest) in changes))
        self.assertNotIn("storage_failed", outcomes)
        self.assertEqual(self.sql("SELECT nick, other FROM friendships JOIN blocks USING (nick, other)"), [])


class SameAsFilesTests(DatabaseCase):
    async def test_any_changes_get_the_same_refusals_and_leave_the_same_data(self):
        stores = JsonStore(DataFolder(temporary_folder(self)), Gate(), Gate()), await self.open()
        self.addCleanup(stores[0].close)
        for name, *arguments in random_changes(2, 500):
            seen = [
                (
                    await outcome(getattr(store, name)(*arguments)),
                    await contents(store, [*NICKS, "carla"]),
                    await store.count_accounts(),
                    sorted(account.nick for account in await store.members("prof/3A")),
                    sorted(account.nick for account in await store.find_accounts("A", 9)),
                )
                for store in stores
            ]
            self.assertEqual(*seen, (name, arguments))

    async def test_text_with_a_nul_or_a_wildcard_stays_text(self):
        store = await self.populated()
        for text in ("a\0b", "%", "_", "\\", "'{\"}", "NULL"):
            await append(store, text, text)
            await store.remember_translations(text, [text])
            self.assertEqual(await store.document(Note, text), Note([text]))
            self.assertIn(text, await store.document_keys(Note))
            self.assertEqual(await store.translations([text, "a"]), {text: (text,)})
            lookups = store.find_accounts(text, 9), store.members(text), store.accounts([text]), store.history(text, 9)
            self.assertEqual([await lookup for lookup in lookups], [[]] * 4)
            changes = store.delete_account(text), store.block("anna", text), store.record_result(duel(1, text))
            self.assertEqual(await together(*changes), ["unknown_user"] * 3)
