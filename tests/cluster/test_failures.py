import signal

from tests.cluster.case import ClusterCase
from tests.support.live import ENGLISH


class FailureTests(ClusterCase):
    async def test_a_killed_node_costs_only_its_own_games(self):
        host, guest = await self.friends_at(self.a, self.b)
        survivor, victim = await self.friends_at(self.b, self.a)
        await self.duel(host, guest)
        await self.win(host, guest)
        await self.duel(host, guest)
        await self.duel(survivor, victim)
        self.a.stop(signal.SIGKILL)
        guest.send("answer", text="no")
        again = await self.json(self.c.port)
        await again.log_in(host.nick)  # At the first attempt, which waits for the lease to end.
        self.assertEqual((await guest.reply())["code"], "cluster_unavailable")
        aborted = await guest.event("match_aborted")
        self.assertEqual(aborted["code"], "node_lost")
        self.assertIn("does not count", aborted["message"])
        await self.assert_duels(1, again, guest)
        await survivor.event("opponent_left")
        await self.answer(survivor)
        await self.duel(again, guest)
        await self.win(again, guest)
        self.assertEqual((await survivor.event("duel_ended"))["winner"], survivor.nick)
        await self.assert_duels(1, survivor, await self.resumed(victim, self.c))

    async def test_a_node_that_wakes_after_its_lease_records_nothing_and_heals(self):
        host, guest = await self.friends_at(self.a, self.b)
        opponent, sleeper = await self.friends_at(self.b, self.a)
        mover, banned, kicked, reset, deleted = [await self.at(self.a) for _ in range(5)]
        await self.duel(host, guest)
        await self.duel(opponent, sleeper)
        await self.answer(guest)
        await self.answer(host, 2)
        self.a.process.send_signal(signal.SIGSTOP)
        host.send("answer", text=ENGLISH[host.word])  # It would end the duel.
        moved = await self.resumed(mover, self.c)
        await self.assert_told(guest, "match_aborted", "node_lost")
        for action, player in {"ban": banned, "kick": kicked, "reset-password": reset, "delete": deleted}.items():
            self.c.admin(action, player.nick)
        await (await self.json(self.c.port)).ok("register", nick=deleted.nick, password="another")
        self.a.process.send_signal(signal.SIGCONT)
        self.assertEqual((await host.reply())["type"], "error")
        await self.assert_told(host, "match_aborted", "node_lost")
        await self.assert_told(mover, "closing", "replaced")
        await self.assert_told(banned, "closing", "banned")
        for player in (kicked, reset, deleted):
            await self.assert_told(player, "closing", "kicked")
        await self.assert_told(sleeper, "match_aborted", "cluster_unavailable")
        await self.begin(sleeper)
        await self.win(sleeper, opponent)
        await self.assert_duels(1, sleeper, opponent)
        await self.assert_duels(0, host, guest, moved)
        other = await self.json(self.c.port)
        await self.assert_refused("already_logged_in", other, "login", nick=host.nick, password="secret")
        await self.duel(host, guest)
        await self.win(host, guest)

    async def test_a_restart_of_redis_ends_games_and_keeps_logins(self):
        anna, bob = await self.friends_at(self.a, self.b)
        await self.duel(anna, bob)
        self.cluster.redis.stop()
        await self.assert_told(anna, "match_aborted", "node_lost")
        await self.assert_told(bob, "match_aborted", "cluster_unavailable")
        await self.assert_refused("cluster_unavailable", anna, "challenge", nick=bob.nick)
        await self.assert_refused("cluster_unavailable", anna, "dungeon")

        async def is_known_everywhere():
            return not any(node.is_healthy() for node in self.cluster.nodes)

        await self.until(is_known_everywhere)
        other = await self.json(self.c.port)
        await self.assert_refused("cluster_unavailable", other, "resume", token=anna.token)
        await self.assert_duels(0, anna, bob)
        self.cluster.heal()
        await self.until_seen(anna, bob, online=True)
        await self.until_seen(bob, anna, online=True)
        await self.assert_refused("already_logged_in", other, "login", nick=anna.nick, password="secret")
        await self.duel(anna, bob)
        await self.win(anna, bob)

    async def test_a_restart_of_postgresql_costs_only_the_games_that_end_meanwhile(self):
        early, late = await self.friends_at(self.a, self.b), await self.friends_at(self.b, self.c)
        await self.duel(*early)
        await self.duel(*late)
        self.cluster.postgres.stop()
        await self.assert_refused("storage_failed", early[1], "score")
        await self.answer(early[0])
        await self.answer(early[1], 2)
        await self.assert_refused("storage_failed", early[1], "answer", text="no")
        for player in early:
            await self.assert_told(player, "match_aborted", "storage_failed")
        self.cluster.heal()
        await self.win(*late)
        await self.assert_duels(0, *early)
        await self.assert_duels(1, *late)

    async def test_a_stopping_node_finishes_its_duels_and_lets_its_guests_go_on(self):
        node = self.cluster.node(drain_seconds=60)
        node.start()
        node.wait_until_healthy()
        host, guest = await self.friends_at(node, self.b)
        typist, visitor = await self.at(self.a), await self.at(node)
        await visitor.ok("typing", room=(await typist.ok("typing", mode="battle"))["room"])
        await visitor.ok("ready")
        await self.duel(host, guest)
        node.process.terminate()
        await self.assert_told(host, "notice", "draining")
        await self.win(guest, host)
        await self.assert_told(visitor, "closing", "server_stopping")
        self.assertNotIn("match_aborted", [event["type"] for event in visitor.events])
        self.assertEqual(node.process.wait(60), 0)
        self.assertNotIn("Traceback", node.log)
        await self.resumed(visitor, self.c, playing="typing")
        await self.assert_duels(1, guest, await self.resumed(host, self.c))
