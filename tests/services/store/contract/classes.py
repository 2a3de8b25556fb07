from tests.services.store.contract.fixture import NICKS, Fixture, together
from tests.services.store.samples import duel
from wq.domain.school.desk import MOST_CLASSES_JOINED, MOST_PUPILS


class ClassesContract(Fixture):
    async def members(self, classroom="prof/3A"):
        return sorted(account.nick for account in await self.store.members(classroom))

    async def test_being_a_teacher_is_given_and_taken(self):
        await self.all_succeed(self.store.set_teacher(nick, True) for nick in ("anna", "bob"))
        await self.store.set_teacher("bob", False)
        self.assertEqual(await self.each("teacher", *NICKS), [True, False, False])
        await self.refused("unknown_user", self.store.set_teacher("nobody", True))

    async def test_an_account_can_be_created_by_a_teacher_in_a_class(self):
        await self.store.create_account("carla", "hash", "anna", "anna/3A")
        await self.refused("nick_taken", self.store.create_account("BOB", "hash", "anna", "anna/3A"))
        self.store = await self.reopen()
        self.assertEqual(await self.each("created_by", "carla", "bob"), ["anna", None])
        self.assertEqual(await self.members("anna/3A"), ["carla"])

    async def test_joining_and_leaving_show_from_both_sides_and_may_be_repeated(self):
        await self.all_succeed(self.store.join_class(nick, "prof/3A") for nick in [*NICKS, "anna"])
        await self.store.join_class("bob", "prof/4B")
        await self.all_succeed(self.store.leave_class("bob", "prof/3A") for _ in range(2))
        await self.refused("unknown_user", self.store.join_class("nobody", "prof/3A"))
        for _ in range(2):
            self.assertEqual(await self.each("classes", "anna", "bob"), [("prof/3A",), ("prof/4B",)])
            self.assertEqual((await self.members(), await self.members("prof/3")), (["Niccolò", "anna"], []))
            self.store = await self.reopen()

    async def test_a_result_leaves_a_player_s_standing_in_school_alone(self):
        await self.store.create_account("carla", "hash", "anna", "anna/3A")
        await self.store.set_teacher("anna", True)
        await self.store.record_result(duel(1, "anna", "carla"))
        [carla] = await self.store.members("anna/3A")
        self.assertEqual((carla.created_by, carla.classes, carla.totals.duels), ("anna", ("anna/3A",), 1))
        self.assertEqual(await self.each("teacher", "anna"), [True])

    async def test_only_one_of_two_gets_a_class_s_last_place(self):
        pupils = await self.register([f"pupil{number}" for number in range(MOST_PUPILS - 1)])
        await self.all_succeed(self.store.join_class(nick, "prof/3A") for nick in pupils)
        outcomes = await together(*(self.store.join_class(nick, "prof/3A") for nick in ("anna", "bob")))
        self.assertCountEqual(outcomes, ["ok", "limit_reached_pupils"])
        await self.store.join_class("pupil0", "prof/3A")

    async def test_a_player_is_in_only_so_many_classes(self):
        await self.all_succeed(self.store.join_class("anna", f"prof/{name}") for name in range(MOST_CLASSES_JOINED))
        await self.refused("limit_reached_classes", self.store.join_class("anna", "prof/more"))
