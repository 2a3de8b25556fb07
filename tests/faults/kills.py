"""`python -m tests.faults.kills COUNT`: kill -9 a busy server again and again, and look for all that it confirmed."""

import sys
import time
from collections import Counter
from contextlib import ExitStack
from itertools import count, cycle, islice
from random import Random
from types import SimpleNamespace

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.task import react
from twisted.internet.threads import deferToThread

from tests.faults.audit import assert_sound, opened_copy
from tests.faults.running import RunningServer, line_client
from tests.support.live import ENGLISH, pause, write_words
from tests.support.world import now, temporary_folder

PAIRS = [(f"anna{number}", f"bob{number}") for number in range(3)]
HOST = "host"
SIGNS = {"compaction": "snapshot.draft", "erasure": "erasure.json"}
"""A file that exists only during that work. Deleting an account sets off both."""


class Killings:
    """The sets hold what a client was told is done. A duel is known by its first answer."""

    def __init__(self, owner):
        folder = temporary_folder(owner)
        self._owner, self._data, self._words = owner, folder / "data", write_words(folder)
        self._random, self._numbers, self._tokens = Random(0), count(), {}
        self.accounts, self.friendships, self.duels, self.deleted = set(), set(), set(), set()
        self.interrupted = Counter()
        self._is_killed = False

    async def run(self, kills):
        self._start()
        for nick in [HOST, *(nick for pair in PAIRS for nick in pair)]:
            async with line_client(self._server) as client:
                await self._sign_up(client, nick)
        for aim in islice(cycle(["erasure", "compaction", None, None]), kills):
            loads = [self._newcomers(), self._leavers(), *(self._rivals(*pair) for pair in PAIRS)]
            work = [self._kill(aim), *map(self._until_killed, loads)]
            await gatherResults(list(map(Deferred.fromCoroutine, work)), consumeErrors=True)
            assert "Traceback" not in self._server.output, self._server.output
            self.interrupted.update(name for name in SIGNS if self._is_under_way(name))
            self._audit()
            self._start()

    def _start(self):
        self._started = time.time()
        self._server = RunningServer(self._owner, self._data, dictionary=self._words, words=3)
        self._is_killed = False

    def _is_under_way(self, work):
        """An earlier kill may have left the file behind."""
        try:
            return (self._data / SIGNS[work]).stat().st_mtime > self._started
        except FileNotFoundError:
            return False

    async def _kill(self, aim):
        def when_seen():
            patience = time.monotonic() + 20
            while aim and not self._is_under_way(aim) and time.monotonic() < patience:
                time.sleep(0.0001)
            self._is_killed = True
            self._server.kill()

        await pause(self._random.uniform(0.05, 0.8))
        await deferToThread(when_seen)

    async def _until_killed(self, load):
        try:
            await load
        except Exception:
            if not self._is_killed:
                raise

    async def _sign_up(self, client, nick):
        await client.ok("register", nick=nick, password="secret")
        self.accounts.add(nick)
        await client.log_in(nick)
        self._tokens[nick] = client.token

    async def _resume(self, client, nick):
        client.nick = (await client.ok("resume", token=self._tokens[nick]))["nick"]

    async def _befriend(self, client, other):
        if (await client.ask("add_friend", nick=other))["type"] == "ok":
            self.friendships.add((client.nick, other))

    async def _duel(self, first, second):
        mark = f"duel {next(self._numbers)}"
        await first.ok("challenge", nick=second.nick)
        await second.ok("accept", nick=first.nick)
        for client in (first, second):
            word = (await client.event("duel_started"))["word"]
            for text in (mark, self._random.choice([None, "no idea"]), None):
                word = (await client.ok("answer", text=text or ENGLISH[word]))["word"]
        # The reply to the last answer is the first news of the result.
        self.duels.update((client.nick, mark) for client in (first, second))
        for client in (first, second):
            await client.event("duel_ended")
            client.events.clear()

    async def _rivals(self, anna, bob):
        async with line_client(self._server) as first, line_client(self._server) as second:
            await self._resume(first, anna)
            await self._resume(second, bob)
            await self._befriend(first, bob)
            while True:
                await self._duel(first, second)
                await pause(self._random.uniform(0, 0.02))

    async def _newcomers(self):
        previous = HOST
        while True:
            async with line_client(self._server) as client:
                await self._sign_up(client, f"new{next(self._numbers)}")
                await self._befriend(client, previous)
            previous = client.nick

    async def _leavers(self):
        async with line_client(self._server) as host:
            await self._resume(host, HOST)
            while True:
                async with line_client(self._server) as client:
                    await self._sign_up(client, f"leaver{next(self._numbers)}x")
                    await self._befriend(client, HOST)
                    await self._duel(host, client)
                    self.accounts.remove(client.nick)  # From here on it may or may not exist.
                    await client.ok("delete_account", password="secret")
                    self.deleted.add(client.nick)

    def _audit(self):
        with opened_copy(self._data) as store:
            found = Counter()
            for nick in self.accounts:
                assert now(store.account(nick)), f"{nick} is lost"
                found.update((nick, game.sides(nick)[0].answers[0]) for game in assert_sound(store, nick))
            for nick, mark in self.duels:
                assert nick not in self.accounts or found[nick, mark] == 1, (nick, mark, found[nick, mark])
            for nick, other in self.friendships:
                assert nick not in self.accounts or other in now(store.account(nick)).friends, (nick, other)
            assert not now(store.accounts(self.deleted))
            opponents = {nick for game in assert_sound(store, HOST) for nick in game.nicks()}
            assert opponents.isdisjoint(self.deleted), opponents & self.deleted


async def main(kills):
    with ExitStack() as stack:
        killings = Killings(SimpleNamespace(addCleanup=stack.callback))
        await killings.run(kills)
        print(
            f"{kills} kills, of which in the middle of: {dict(killings.interrupted)}. Nothing is lost or doubled of "
            f"{len(killings.accounts)} sign-ups, {len(killings.friendships)} friendships, {len(killings.duels) // 2} "
            f"duels and {len(killings.deleted)} deletions."
        )


if __name__ == "__main__":
    react(lambda reactor: Deferred.fromCoroutine(main(int(sys.argv[1]))))
