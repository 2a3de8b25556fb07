"""Wrong passwords, crowds of sign-ups, and the queue for hashing."""

from twisted.internet.defer import Deferred, gatherResults
from twisted.trial.unittest import SynchronousTestCase

from tests.operations.support import OperationsCase
from tests.support.live import pause
from tests.support.typists import pass_time
from tests.support.world import World
from wq.services import passwords
from wq.services.guessing import FORGET_SECONDS, GUESSES, QUEUE_SECONDS, SIGN_UPS


class Guessing(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.world.json().ok("register", nick="anna", password="secret")

    def guessers(self, count, each=1, address="127.0.0.1"):
        peers = [self.world.json(address) for _ in range(count)]
        for peer in peers * each:
            peer.send("login", nick="anna", password="wrong")
        return peers

    def answered(self, peers):
        return sum(len(peer.replies()) for peer in peers)

    def owner(self):
        peer = self.world.json()
        peer.send("login", nick="anna", password="secret")
        return peer

    def test_more_connections_guess_no_faster(self):
        for address, count in [("127.0.0.2", 1), ("127.0.0.3", 15)]:
            peers = self.guessers(count, each=100, address=address)
            pass_time(self.world, 10)
            self.answered(peers)
            pass_time(self.world, 60)
            self.assertEqual(self.answered(peers), 60 / GUESSES.gap_seconds)

    def test_a_great_many_connections_still_meet_a_limit(self):
        peers = self.guessers(1000)
        pass_time(self.world, 1)
        self.answered(peers)
        pass_time(self.world, 10)
        self.assertEqual(self.answered(peers), 10 / GUESSES.least_gap_seconds)

    def test_the_owner_gets_in_behind_a_crowd_that_never_stops(self):
        self.guessers(100, each=10)
        pass_time(self.world, 5)
        owner = self.owner()
        pass_time(self.world, QUEUE_SECONDS + 1)
        self.assertEqual(owner.replies()[0]["nick"], "anna")

    def test_guessers_who_are_gone_keep_nobody_waiting(self):
        for peer in self.guessers(100):
            peer.drop()
        owner = self.owner()
        pass_time(self.world, GUESSES.gap_seconds)
        self.assertEqual(owner.replies()[0]["nick"], "anna")

    def test_a_token_and_other_accounts_never_wait(self):
        anna = self.world.json()
        anna.log_in("anna")
        self.guessers(20)
        anna.resumed().ok("score")
        self.world.player("bob").ok("score")

    def test_an_ipv6_subscriber_gains_nothing_by_changing_address(self):
        peers = [self.guessers(1, address=f"2001:db8::{number}")[0] for number in range(20)]
        self.assertEqual(self.answered(peers), GUESSES.free)

    def test_mistakes_are_forgotten_in_time(self):
        for _ in range(2):
            self.assertEqual(self.answered(self.guessers(GUESSES.free + 1)), GUESSES.free)
            pass_time(self.world, FORGET_SECONDS + 1)

    def test_every_command_that_takes_the_password_is_slowed(self):
        anna = self.world.json()
        anna.log_in("anna")
        for _ in range(GUESSES.free):
            anna.send("password", old="wrong", new="new")
            anna.send("delete_account", password="wrong")
        self.assertEqual([reply["code"] for reply in anna.replies()], ["bad_credentials"] * GUESSES.free)


class Crowds(SynchronousTestCase):
    def signing_up(self, world, count, address="127.0.0.1"):
        peers = [world.json(address) for _ in range(count)]
        for number, peer in enumerate(peers):
            peer.send("register", nick=f"{address}-{number}", password="secret")
        return peers

    def test_hashes_beyond_the_queue_are_refused_until_it_drains(self):
        self.patch(passwords, "MOST_QUEUED", 3)
        world = World(self)
        world.hashing.shut()
        *queued, refused = self.signing_up(world, 4)
        self.assertEqual(refused.replies()[0]["code"], "server_busy")
        world.hashing.open()
        self.assertEqual([peer.replies()[0]["type"] for peer in queued], ["ok"] * 3)
        world.player("anna")

    def test_endless_sign_ups_from_one_address_are_slowed_and_others_are_not(self):
        world = World(self, commands_per_second=50)
        world.disk.shut()
        peers = self.signing_up(world, SIGN_UPS.free + 20) + self.signing_up(world, 1, "127.0.0.2")
        world.disk.open()
        self.assertEqual([bool(peer.replies()) for peer in peers], [True] * SIGN_UPS.free + [False] * 20 + [True])
        pass_time(world, 20)
        self.assertEqual([reply["type"] for peer in peers for reply in peer.replies()], ["ok"] * 20)


class OnSockets(OperationsCase):
    async def test_200_pupils_at_one_address_sign_up_together_with_pacing_on(self):
        self.serve(commands_per_second=50)
        pupils = [await self.json() for _ in range(200)]
        await gatherResults(
            Deferred.fromCoroutine(pupil.ok("register", nick=f"pupil{number}", password="secret"))
            for number, pupil in enumerate(pupils)
        )
        self.assertIn("Accounts: 200", await self.admin("status"))

    async def test_the_owner_passes_a_guesser_from_elsewhere_and_follows_one_from_the_same_address(self):
        self.serve()
        guesser, near, far = await self.json(), await self.json(), await self.json_from("127.0.0.2")
        await far.ok("register", nick="anna", password="secret")
        for _ in range(100):
            guesser.send("login", nick="anna", password="wrong")
        for _ in range(GUESSES.free):
            await guesser.reply()
        await far.log_in("anna")
        await far.ok("logout")
        await near.log_in("anna")
        await guesser.wire.close()
        self.assertLess(guesser.wire.buffer.count(b"\n"), 50)
        await pause(1)  # For the turn of the last guess.

    async def test_x_forwarded_for_counts_only_from_a_trusted_proxy(self):
        for proxies, address in [("", "127.0.0.1"), ("127.0.0.1", "192.0.2.7")]:
            self.serve(trusted_proxies=proxies)
            socket = await self.websocket(x_forwarded_for="198.51.100.1, 192.0.2.7")
            await socket.ok("register", nick="anna", password="secret")
            self.assertIn(f"anna registered from {address}", self.log)
