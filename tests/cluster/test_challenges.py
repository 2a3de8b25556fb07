import json
import socket

from tests.cluster.case import ClusterCase
from tests.support.live import pause


class ChallengeTests(ClusterCase):
    async def challenged(self):
        anna, bob = await self.friends_at(self.a, self.b)
        made = await anna.ok("challenge", nick=bob.nick)
        offer = await bob.event("challenged")
        self.assertEqual((offer["challenge"], offer["from"]), (made["challenge"], anna.nick))
        return anna, bob

    async def assert_ended(self, reason, anna, bob):
        for player, other in ((anna, bob), (bob, anna)):
            ended = await player.event("challenge_ended")
            self.assertEqual((ended["reason"], ended["nick"]), (reason, other.nick))
        await self.assert_refused("no_challenge", bob, "accept")

    async def test_decline(self):
        anna, bob = await self.challenged()
        await bob.ok("decline")
        await self.assert_ended("declined", anna, bob)

    async def test_cancel(self):
        anna, bob = await self.challenged()
        await anna.ok("cancel")
        await self.assert_ended("cancelled", anna, bob)

    async def test_expiry(self):
        await self.assert_ended("expired", *await self.challenged())

    async def test_a_block_cancels(self):
        anna, bob = await self.challenged()
        await bob.ok("block", nick=anna.nick)
        await self.assert_ended("cancelled", anna, bob)
        await self.assert_refused("not_friends", anna, "challenge", nick=bob.nick)

    async def test_a_guest_hears_of_the_end_once(self):
        anna, bob = await self.friends_at(self.a, self.b)
        await bob.ok("typing", room=(await anna.ok("typing", mode="battle"))["room"])
        await anna.ok("challenge", nick=bob.nick)
        await anna.ok("cancel")
        await self.assert_ended("cancelled", anna, bob)
        await bob.ok("leave")
        self.assertNotIn("challenge_ended", [event["type"] for event in bob.events])

    async def test_accepting_one_of_two_crossed_challenges_cancels_the_other(self):
        anna, bob = await self.challenged()
        await bob.ok("challenge", nick=anna.nick)
        await bob.ok("accept")
        await self.assert_ended("cancelled", anna, bob)
        await self.begin(anna, bob)
        await self.win(anna, bob)

    async def test_crossed_accepts_start_at_most_one_duel_and_strand_nobody(self):
        anna, bob = await self.friends_at(self.a, self.b)
        for played in range(1, 6):
            await anna.ok("challenge", nick=bob.nick)
            await bob.ok("challenge", nick=anna.nick)
            anna.send("accept")
            bob.send("accept")
            outcomes = [(await player.reply())["type"] for player in (anna, bob)]
            self.assertIn("error", outcomes)
            await (self.begin(anna, bob) if "ok" in outcomes else self.duel(anna, bob))
            await self.win(anna, bob)
            await self.assert_duels(played, anna, bob)

    async def test_of_two_who_accept_at_once_one_plays(self):
        anna, *others = await self.friends_at(self.a, self.b, self.c)
        for other in others:
            await anna.ok("challenge", nick=other.nick)
        for other in others:
            other.send("accept")
        outcomes = {(await other.reply()).get("code", "ok"): other for other in others}
        await outcomes["no_challenge"].ok("dungeon")
        await self.begin(anna, outcomes["ok"])
        await self.win(anna, outcomes["ok"])

    async def test_a_duel_and_its_rematch(self):
        anna, bob = await self.friends_at(self.a, self.b)
        await self.duel(anna, bob)
        await bob.ok("lang", language="it")
        stale = await bob.ask("answer", text="no", index=3)
        self.assertEqual(stale["code"], "stale_answer")
        self.assertIn("parola", stale["message"])
        await self.win(bob, anna)
        self.assertEqual((await anna.event("progress"))["nick"], bob.nick)
        self.assertFalse((await bob.ok("rematch"))["accepted"])
        self.assertTrue((await anna.ok("rematch"))["accepted"])
        await self.begin(anna, bob)
        await self.win(anna, bob)
        await self.assert_duels(2, anna, bob)

    async def test_a_push_leaves_by_the_node_that_heard_the_datagram(self):
        anna, bob = await self.friends_at(self.a, self.b)
        udp = socket.socket(type=socket.SOCK_DGRAM)
        self.addCleanup(udp.close)
        udp.connect(("127.0.0.1", self.c.port))
        udp.settimeout(1)

        async def is_pushed():
            udp.send(json.dumps({"udp_token": bob.udp_token}).encode())
            await pause(0.1)
            await anna.ok("challenge", nick=bob.nick)
            await anna.ok("cancel")
            try:
                return json.loads(udp.recv(1024))["from"] == anna.nick
            except TimeoutError:
                return False

        await self.until(is_pushed)
