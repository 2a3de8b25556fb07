"""`python -m tests.faults.soak MINUTES`: a real server under churn, with its memory and descriptors sampled."""

import sys
from collections import Counter
from contextlib import ExitStack
from random import Random
from statistics import median
from types import SimpleNamespace

import psutil
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.task import react

from tests.faults.running import RunningServer, line_client, websocket_client, wire_to
from tests.support.live import pause
from tests.support.world import temporary_folder

SEATS, PAIRS_A_SEAT = 25, 4
MOST_GROWTH_MIB = 2.0
"""From the middle of the run to its end."""


class Seat:
    """Pairs of friends take turns to come, play one thing and go, often without a goodbye."""

    def __init__(self, server, number, counts):
        self.server, self.random, self.counts = server, Random(number), counts
        self.pairs = [(f"a{number}x{pair}", f"b{number}x{pair}") for pair in range(PAIRS_A_SEAT)]
        self.tokens = {}

    async def sign_up(self):
        async with line_client(self.server) as client:
            for pair in self.pairs:
                for nick in pair:
                    await client.ok("register", nick=nick, password="secret")
                await client.log_in(pair[0])
                await client.ok("add_friend", nick=pair[1])
                await client.ok("logout")

    async def churn(self, is_over):
        games = [self.duel, self.duel, self.bot_duel, self.typing, self.dungeon, self.practice, self.browse]
        while not is_over():
            first, second = (self.random.choice([line_client, websocket_client]) for _ in range(2))
            async with first(self.server) as anna, second(self.server) as bob:
                self.counts["connections"] += 2
                for client, nick in zip((anna, bob), self.random.choice(self.pairs), strict=True):
                    await self.come(client, nick)
                game = self.random.choice(games)
                await game(anna, bob)
                self.counts[game.__name__] += 1
                if self.random.random() < 0.03:
                    await anna.ok("logout")
                    del self.tokens[anna.nick]
            await self.strangers()
            await pause(self.random.uniform(0.2, 1))

    async def come(self, client, nick):
        if nick in self.tokens:
            await client.ok("resume", token=self.tokens[nick])
        else:
            await client.log_in(nick)
            self.tokens[nick] = client.token
            self.counts["logins"] += 1
        client.nick = nick
        await client.ask("leave")

    async def answer(self, *clients):
        for _ in range(self.random.choice([3, 8, 8, 8, 10])):
            for client in clients:
                await client.ask("answer", text=f"guess {self.random.random()}")
            await pause(0.05)

    async def duel(self, anna, bob):
        await anna.ask("challenge", nick=bob.nick)
        await bob.ask(self.random.choice(["accept", "accept", "accept", "decline", "ping"]))
        await self.answer(anna, bob)

    async def bot_duel(self, anna, bob):
        await anna.ask("challenge", nick="bot")
        await bob.ask("quick")
        await self.answer(anna)

    async def practice(self, anna, bob):
        await anna.ask("practice")
        await self.answer(anna)
        await anna.ask("stats")

    async def dungeon(self, anna, bob):
        await anna.ask("dungeon", resumable=self.random.random() < 0.5)
        for _ in range(12):
            await anna.ask(self.random.choice(["fight", "fight", "drink", "again"]))

    async def typing(self, anna, bob):
        room = await anna.ask("typing", mode=self.random.choice(["coop", "coop-shared", "battle", "race"]))
        await bob.ask("typing", room=room.get("room", 0))
        for client in (anna, bob):
            await client.ask("ready")
        for _ in range(12):
            await pause(0.5)
            for client in (anna, bob):
                await client.ask("ping")
                events, client.events = client.events, []
                for word in (event["word"] for event in events if event["type"] == "typing_word"):
                    await client.ask("type", text=word)

    async def browse(self, anna, bob):
        for cmd in ("friends", "ranking", "history", "review", "rooms", "topics", "help", str(self.random.random())):
            await anna.ask(cmd)

    async def strangers(self):
        """A LANGAMES player, a page load and a typist at telnet."""
        for port, request, answer in [
            (self.server.langames_port, b"i$guest\r\nf$\r\np$\r\nm$0move\r\ne$\r\n", b"l$"),
            (self.server.http_port, b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n", b"\r\n\r\n"),
            (self.server.line_port, b"lang it\r\nlogin nobody\r\n", b"\x1b[8m"),
        ]:
            async with wire_to(port) as wire:
                wire.transport.write(request)
                await wire.until(answer)
            self.counts["connections"] += 1


async def sample(process, minutes):
    """Each minute's median, since a password hash takes 19 MiB for a moment."""
    memory = []
    process.cpu_percent()
    for minute in range(1, minutes + 1):
        readings = []
        for _ in range(60):
            await pause(1)
            readings.append(process.memory_info().rss / 2**20)
        memory.append(median(readings))
        print(f"{minute:3} min {memory[-1]:6.1f} MiB {process.num_fds():4} files {process.cpu_percent():3.0f}% CPU")
    return memory


async def soak(reactor, minutes):
    with ExitStack() as stack:
        owner, counts = SimpleNamespace(addCleanup=stack.callback), Counter()
        server = RunningServer(owner, temporary_folder(owner), commands_per_second=50, match_seconds=10)
        seats = [Seat(server, number, counts) for number in range(SEATS)]
        for seat in seats:
            await seat.sign_up()
        sampling = Deferred.fromCoroutine(sample(psutil.Process(server.process.pid), minutes))
        churning = [Deferred.fromCoroutine(seat.churn(lambda: sampling.called)) for seat in seats]
        memory, *_ = await gatherResults([sampling, *churning], consumeErrors=True)
        growth, failures = memory[-1] - memory[(minutes - 1) // 2], server.output.count("Traceback")
        print(f"{dict(counts)}\n{growth:+.1f} MiB in the second half, {failures} tracebacks in the log")
        print(server.output[server.output.find("Traceback") :][:3000] * bool(failures), end="")
        raise SystemExit(failures > 0 or growth > MOST_GROWTH_MIB)


if __name__ == "__main__":
    react(lambda reactor: Deferred.fromCoroutine(soak(reactor, int(sys.argv[1]))))
