"""What one account may pile up. The store's contract covers friends, blocks and tokens."""

from twisted.trial.unittest import SynchronousTestCase

from tests.services.store.contract.fixture import outcome
from tests.support.world import World, now
from wq.domain.school.desk import MOST_CLASSES, MOST_CLASSES_JOINED, MOST_PUPILS
from wq.services.challenges import MOST_SENT
from wq.services.school import lists


class Piles(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.anna = self.world.player("anna")
        now(self.world.store.set_teacher("anna", True))

    def test_open_challenges(self):
        *others, last = (self.world.player(f"friend{number}").nick for number in range(MOST_SENT + 1))
        for nick in [*others, last]:
            self.anna.ok("add_friend", nick=nick)
        for nick in others:
            self.anna.ok("challenge", nick=nick)
        self.assertEqual(self.anna.error("challenge", nick=last), "limit_reached")
        self.anna.ok("cancel", nick=others[0])
        self.anna.ok("challenge", nick=last)

    def test_a_new_room_takes_the_place_of_the_last(self):
        rooms = [self.anna.ok("typing", mode="battle")["room"] for _ in range(5)]
        self.assertEqual([room["room"] for room in self.anna.ok("rooms")["rooms"]], rooms[-1:])

    def test_classes_taught_and_joined(self):
        codes = [self.anna.ok("create_class", classroom=f"c{number}")["code"] for number in range(MOST_CLASSES)]
        self.assertEqual(self.anna.error("create_class", classroom="more"), "limit_reached")
        bob = self.world.player("bob")
        for code in codes[:MOST_CLASSES_JOINED]:
            bob.ok("join_class", code=code)
        self.assertEqual(bob.error("join_class", code=codes[-1]), "limit_reached")

    def test_pupils_in_a_class(self):
        self.anna.ok("create_class", classroom="3B")
        names = ",".join(["Ada"] * (MOST_PUPILS + 1))
        self.assertEqual(self.anna.error("create_pupils", classroom="3B", names=names), "limit_reached")

    def test_word_lists(self):
        self.patch(lists, "MOST_LISTS", 1)

        def save(name):
            return now(outcome(self.world.server.lists.save("anna", name, ("it", "en"), b"cane,dog\n")))

        self.assertEqual(save("first"), "ok")
        files = set(self.world.folder.rglob("*"))
        self.assertEqual((save("second"), set(self.world.folder.rglob("*"))), ("limit_reached_lists", files))
