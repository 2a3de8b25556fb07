from tests.cluster.case import ClusterCase
from tests.support.live import pause
from tests.support.needs import need_module


class LoginTests(ClusterCase):
    async def test_an_account_logs_in_at_one_node_at_a_time(self):
        anna, other = await self.at(self.a), await self.json(self.b.port)
        await self.assert_refused("already_logged_in", other, "login", nick=anna.nick.upper(), password="secret")
        await anna.ok("logout")
        await other.log_in(anna.nick)

    async def test_one_of_simultaneous_logins_succeeds(self):
        anna = await self.at(self.a)
        await anna.ok("logout")
        clients = [await self.json(node.port) for node in self.cluster.nodes * 2]
        for client in clients:
            client.send("login", nick=anna.nick, password="secret")
        outcomes = [(await client.reply()).get("code", "ok") for client in clients]
        self.assertEqual(sorted(outcomes), ["already_logged_in"] * 5 + ["ok"])

    async def test_simultaneous_resumes_leave_one_connection(self):
        anna = await self.at(self.a)
        token = anna.token
        for _ in range(15):
            clients = [await self.json(node.port) for node in self.cluster.nodes * 2]
            for client in clients:
                client.send("resume", token=token)
            admitted = [client for client in clients if (await client.reply())["type"] == "ok"]
            [anna] = [client for client in (anna, *admitted) if await _is_open(client)]

    async def test_friends_see_presence_and_games(self):
        anna, bob = await self.friends_at(self.a, self.b)
        self.assertEqual((await bob.event("friend_added"))["nick"], anna.nick)
        await bob.ok("dungeon")
        await self.until_seen(anna, bob, online=True, busy=True)
        await self.assert_refused("busy", anna, "challenge", nick=bob.nick)
        await bob.ok("leave")
        await bob.wire.close()
        while (await anna.event("presence"))["online"]:
            pass
        await self.until_seen(anna, bob, online=False)
        await self.assert_refused("offline", anna, "challenge", nick=bob.nick)
        await self.resumed(bob, self.c)
        self.assertTrue((await anna.event("presence"))["online"])

    async def test_a_refused_login_at_the_node_of_a_game_leaves_the_game_alone(self):
        anna, bob = await self.friends_at(self.a, self.b)
        await self.duel(anna, bob)
        other = await self.json(self.a.port)
        await self.assert_refused("already_logged_in", other, "login", nick=bob.nick, password="secret")
        await self.win(anna, bob)
        self.assertNotIn("opponent_left", [event["type"] for event in anna.events])

    async def test_the_operator_reaches_players_at_other_nodes(self):
        anna, bob = await self.at(self.a), await self.at(self.b)
        self.c.admin("kick", anna.nick)
        await self.assert_told(anna, "closing", "kicked")
        self.c.admin("ban", bob.nick)
        await self.assert_told(bob, "closing", "banned")
        await self.assert_refused("banned", await self.json(self.a.port), "login", nick=bob.nick, password="secret")

    async def test_a_deleted_player_s_duel_at_another_node_does_not_go_to_the_nick_s_next_owner(self):
        for by_operator in (False, True):
            anna, bob = await self.friends_at(self.a, self.b)
            await self.duel(anna, bob)
            await self.answer(bob, 1)
            if by_operator:
                self.c.admin("delete", bob.nick)
            else:
                await bob.ok("leave")
                await bob.ok("delete_account", password="secret")
            heir = await self.player(bob.nick, self.b.port)
            await self.assert_refused("not_playing", heir, "answer", text="no")
            await self.answer(anna)
            await anna.event("duel_ended")
            await self.assert_duels(1, anna)
            await self.assert_duels(0, heir)
            self.assertEqual((await heir.ok("history"))["games"], [])

    async def test_the_operator_needs_no_node_of_their_own(self):
        anna = await self.at(self.a)
        self.cluster.node().admin("ban", anna.nick)
        await self.assert_told(anna, "closing", "banned")


async def _is_open(client):
    try:
        return (await client.ask("score"))["type"] == "ok"
    except AssertionError:
        return False


class ResumeTests(ClusterCase):
    async def move_mid_duel(self, mover, other, route, drops):
        await self.answer(mover, 1)
        for node in route:
            if drops:
                await mover.wire.close()
                await other.event("opponent_left")
            old, mover = mover, await self.resumed(mover, node, playing="duel")
            if drops:
                await other.event("opponent_back")
            else:
                await self.assert_told(old, "closing", "replaced")
            await self.begin(mover)
            self.assertEqual(mover.word, old.word)
        await self.win(mover, other)
        await self.assert_duels(1, mover, other)
        self.assertNotIn("opponent_left", [event["type"] for event in other.events])

    async def test_a_host_moves_mid_duel(self):
        for drops in (False, True):
            anna, bob = await self.friends_at(self.a, self.b)
            await self.duel(anna, bob)
            await self.move_mid_duel(anna, bob, [self.c, self.a, self.b], drops)

    async def test_a_guest_moves_mid_duel(self):
        for drops in (False, True):
            anna, bob = await self.friends_at(self.a, self.b)
            await self.duel(anna, bob)
            await self.move_mid_duel(bob, anna, [self.b, self.c, self.a, self.b, self.a], drops)

    async def test_players_who_moved_are_not_given_up_by_their_old_nodes(self):
        players = await self.friends_at(self.a, self.b)
        await self.duel(*players)
        anna, bob = [await self.resumed(player, self.c, playing="duel") for player in players]
        await self.begin(anna, bob)
        await pause(need_module("wq.services.cluster.away").MOVING_SECONDS + 0.5)
        await self.win(anna, bob)
        self.assertNotIn("opponent_left", [event["type"] for event in anna.events + bob.events])

    async def test_a_player_who_moved_is_free_at_their_old_node(self):
        anna, bob, carla = await self.friends_at(self.b, self.a, self.b)
        await self.duel(bob, anna)
        anna = await self.resumed(anna, self.c, playing="duel")
        await self.begin(anna)
        await self.win(anna, bob)
        await self.duel(carla, anna)
        await self.win(carla, anna)

    async def test_a_dungeon_goes_on_elsewhere(self):
        anna = await self.at(self.a)
        scene = await anna.ok("dungeon", resumable=True)
        await anna.wire.close()
        anna = await self.resumed(anna, self.b, playing="dungeon")
        self.assertEqual((await anna.event("dungeon_resumed"))["scene"], scene)
        self.assertEqual((await anna.ok("flee"))["outcome"], "lost")
        self.assertEqual((await anna.ok("score"))["dungeon"]["lost"], 1)

    async def test_practice_goes_on_elsewhere(self):
        anna = await self.at(self.a)
        await anna.ok("practice")
        await self.begin(anna)
        await self.answer(anna, 1)
        anna = await self.resumed(anna, self.b, playing="practice")
        await self.begin(anna)
        await self.answer(anna)
        self.assertEqual([line["correct"] for line in (await anna.event("practice_ended"))["review"]], [True] * 3)
