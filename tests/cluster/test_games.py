import re
import socket

from tests.cluster.case import ClusterCase
from tests.support.live import pause
from tests.support.needs import need_module


class GameTests(ClusterCase):
    async def test_a_typing_room_spans_nodes(self):
        bob, anna, carla = await self.friends_at(self.b, self.a, self.c)
        room = (await anna.ok("typing", mode="battle"))["room"]
        self.assertIn(room, [each["room"] for each in (await bob.ok("rooms"))["rooms"]])
        await bob.ok("typing", room=room)
        await bob.ok("typing", room=room)
        await bob.ok("invite", nick=carla.nick)
        invitation = await carla.event("typing_invited")
        self.assertEqual((invitation["room"], invitation["from"]), (room, bob.nick))
        await carla.ok("typing", room=room)
        await self.assert_refused("not_host", bob, "setup", mode="race")
        await anna.ok("leave")
        await self.assert_refused("unknown_topic", bob, "setup", topic="nonsense")
        await bob.ok("setup", mode="race", goal=10)
        await bob.ok("ready")
        await carla.ok("ready")
        while (event := await carla.event("typing_word", "typing_ended"))["type"] == "typing_word":
            await carla.ask("type", text=event["word"])
        self.assertEqual(event["winners"], [carla.nick])
        self.assertEqual((await bob.event("typing_ended"))["winners"], [carla.nick])
        await bob.ok("leave")
        await carla.ok("leave")
        await self.assert_refused("no_room", bob, "typing", room=room)
        await bob.ok("dungeon")

    async def test_another_game_takes_a_guest_out_of_a_room(self):
        anna, bob = await self.at(self.a), await self.at(self.b)
        await bob.ok("typing", room=(await anna.ok("typing", mode="battle"))["room"])
        await bob.ok("dungeon")
        for members in (2, 1):
            while len((await anna.event("typing_room"))["members"]) != members:
                pass

    async def test_quick_pairs_players_of_two_nodes(self):
        anna, bob, busy = await self.at(self.a), await self.at(self.b), await self.at(self.c)
        await busy.ok("dungeon")
        self.assertGreater((await anna.ok("quick"))["seconds"], 0)
        await self.assert_refused("busy", busy, "quick")
        self.assertEqual((await bob.ok("quick"))["seconds"], 0)
        await self.begin(anna, bob)
        await self.win(anna, bob)

    async def test_a_round_calls_a_class_in_from_every_node(self):
        teacher, stranger = await self.at(self.a), await self.at(self.a)
        self.a.admin("teacher", teacher.nick)
        code = (await teacher.ok("create_class", classroom="3b"))["code"]
        *pupils, absent = [await self.at(node) for node in (self.a, self.b, self.c, self.c, self.b)]
        for pupil in (*pupils, absent):
            await pupil.ok("join_class", code=code)
        await stranger.ok("add_friend", nick=absent.nick)
        await self.duel(stranger, absent)
        await self.duel(pupils[1], pupils[2])
        self.assertEqual(await teacher.ok("start_round", classroom="3b"), {"pupils": 4, "left_out": [absent.nick]})
        for pupil in pupils[1:3]:
            await self.assert_told(pupil, "match_aborted", "round_starting")
        pupils[3] = await self.resumed(pupils[3], self.b, playing="round")
        await self.begin(*pupils)
        for pupil in pupils:
            await self.answer(pupil)
        await teacher.event("round_ended")
        for pupil in pupils:
            await pupil.event("duel_ended")
        report = await teacher.ok("results", classroom="3b")
        self.assertEqual([line["right"] for line in report["pupils"]], [3] * 4)


class CostTests(ClusterCase):
    def redis_commands(self):
        """Less heartbeats, each of which is a script that runs these others, and a ping."""
        with socket.create_connection(("127.0.0.1", self.cluster.redis.port)) as connection:
            connection.sendall(b"INFO commandstats\r\nQUIT\r\n")
            info = connection.makefile().read()
        calls = {name: int(count) for name, count in re.findall(r"cmdstat_(\S+):calls=(\d+)", info)}
        calls["evalsha"] -= calls["zadd"]
        ignored = {"time", "zscore", "zadd", "zremrangebyscore", "zrange", "ping", "info", "quit"}
        return sum(count for name, count in calls.items() if name not in ignored)

    def postgres_activity(self):
        """When each connection last ran anything. The counters of transactions lag by seconds."""
        with need_module("psycopg").connect(self.cluster.settings["database_url"]) as connection:
            query = "SELECT pid, state_change FROM pg_stat_activity WHERE application_name = 'wq'"
            return dict(connection.execute(query).fetchall())

    async def cost_of_answers(self, *nodes):
        anna, bob = await self.friends_at(*nodes)
        await self.duel(anna, bob)

        async def is_quiet():
            before = self.redis_commands(), self.postgres_activity()
            await pause(0.3)
            return before == (self.redis_commands(), self.postgres_activity())

        await self.until(is_quiet)
        commands, activity = self.redis_commands(), self.postgres_activity()
        await self.answer(anna)
        await self.answer(bob, 2, right=False)
        cost = self.redis_commands() - commands, self.postgres_activity() != activity
        await self.win(anna, bob)
        self.assertNotEqual(self.postgres_activity(), activity)
        return cost

    async def test_an_answer_within_a_node_touches_neither_engine(self):
        self.assertEqual(await self.cost_of_answers(self.a, self.a), (0, False))

    async def test_an_answer_across_nodes_takes_one_message_each_way_at_most(self):
        commands, touched_database = await self.cost_of_answers(self.a, self.b)
        self.assertIn(commands, range(4, 3 + 2 * 2 + 1))
        self.assertFalse(touched_database)
