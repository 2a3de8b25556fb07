"""Players of one three-node cluster, which all tests share. A test that breaks a part has it started again."""

import atexit
import functools
import itertools
import time

from tests.cluster.rig import PATIENCE_SECONDS, Cluster
from tests.support.live import ENGLISH, ClientCase, pause, write_words

INVITE_SECONDS = 6

_numbers = itertools.count(1)


@functools.cache
def _shared():
    cluster = Cluster()
    atexit.register(cluster.close)
    cluster.start(0, words=3, commands_per_second=0, invite_seconds=INVITE_SECONDS, drain_seconds=0)
    cluster.settings["dictionary"] = write_words(cluster.folder)
    cluster.nodes = [cluster.node() for _ in range(3)]
    return cluster


class ClusterCase(ClientCase):
    timeout = 2 * PATIENCE_SECONDS

    def setUp(self):
        self.cluster = _shared()
        self.cluster.heal()
        self.a, self.b, self.c = self.cluster.nodes
        self._logged = [len(node.log) for node in self.cluster.nodes]

    def tearDown(self):
        for node, start in zip(self.cluster.nodes, self._logged, strict=True):
            self.assertNotIn("Traceback", node.log[start:])

    async def at(self, node):
        return await self.player(f"player{next(_numbers)}", node.port)

    async def friends_at(self, *nodes):
        """Each of the others is a friend of the first."""
        first, *others = [await self.at(node) for node in nodes]
        for other in others:
            await first.ok("add_friend", nick=other.nick)
        return first, *others

    async def resumed(self, player, node, playing=None):
        again = await self.json(node.port)
        reply = await again.ok("resume", token=player.token)
        self.assertEqual(reply["playing"], playing)
        again.nick, again.token = player.nick, player.token
        return again

    async def duel(self, host, guest):
        """It is played at the node of `host`."""
        await host.ok("challenge", nick=guest.nick)
        await guest.ok("accept")
        await self.begin(host, guest)

    async def begin(self, *players):
        for player in players:
            player.word = (await player.event("duel_started", "practice_started"))["word"]

    async def answer(self, player, most=3, right=True):
        for _ in range(most):
            if player.word:
                player.word = (await player.ok("answer", text=ENGLISH[player.word] if right else "no"))["word"]

    async def win(self, winner, loser):
        await self.answer(winner)
        await self.answer(loser, right=False)
        for player in (winner, loser):
            self.assertEqual((await player.event("duel_ended"))["winner"], winner.nick)

    async def assert_duels(self, count, *players):
        for player in players:
            self.assertEqual((await player.ok("score"))["duels"], count)

    async def assert_refused(self, code, player, cmd, **arguments):
        self.assertEqual((await player.ask(cmd, **arguments)).get("code"), code)

    async def assert_told(self, player, kind, code):
        self.assertEqual((await player.event(kind))["code"], code)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not await condition():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            await pause(0.05)

    async def until_seen(self, player, friend, online, busy=False):
        async def is_so():
            listed = (await player.ask("friends")).get("friends", [])
            return {"nick": friend.nick, "online": online, "busy": busy} in listed

        await self.until(is_so)
