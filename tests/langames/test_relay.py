import re
import socket
from random import Random

from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase

from tests.support.live import LiveCase
from tests.support.process import ROOT
from wq.domain.langames.hall import Hall
from wq.domain.langames.options import Options
from wq.protocols.langames import Relay
from wq.settings import BadSetting, load_settings

BIGGEST_MOVE = Random(0).randbytes(65535).replace(b"\n", b"$") + b"\r"


class RelayPort(LiveCase):
    async def stranger(self):
        wire = await self.connect(self.service.langames.number)
        await self.hears(wire, b"c$")
        return wire

    async def table(self, size):
        wires = [await self.stranger() for _ in range(size)]
        for number, wire in enumerate(wires):
            wire.transport.write(b"$player\n")
            await self.hears(wire, b"a$%d" % number)
        return wires

    async def hears(self, wire, *lines):
        for line in lines:
            self.assertEqual(await wire.until(b"\n"), line + b"\r\n")

    async def test_the_documented_transcript_is_true(self):
        self.serve(langames_rules="it|size=4")
        page = (ROOT / "docs" / "langames.md").read_text()
        steps = re.findall(r"^([a-z, ]+?) +([<>]) (\S+)", page, re.MULTILINE)
        self.assertGreater(len(steps), 15)
        wires = {}
        for nicks, direction, line in steps:
            for nick in nicks.split(", "):
                wire = wires[nick] = wires.get(nick) or await self.connect(self.service.langames.number)
                if direction == "<":
                    await self.hears(wire, line.encode())
                elif line == "(drops)":
                    await wire.close()
                else:
                    wire.transport.write(line.encode() + b"\r\n")

    async def test_the_settings_shape_the_tables(self):
        self.serve(langames_max_players=2, langames_auto_start=True, langames_rounds=1, langames_rules="città|2")
        anna, bob = await self.table(2)
        anna.transport.write(b"r$0\ns$1\n")
        await self.hears(bob, b"t$0", b"t$1")
        bob.transport.write(b"s$0\n")
        await self.hears(anna, b"t$0", "o$città|2".encode(), b"t$1", b"z$")

    async def test_with_a_draw_the_second_to_join_sometimes_moves_first(self):
        self.serve(langames_max_players=2, langames_auto_start=True, langames_draw=True)
        for _ in range(64):
            anna, _ = await self.table(2)
            if await anna.until(b"\n") == b"t$1\r\n":
                return
        self.fail("the first to join always moved first")

    async def test_the_biggest_move_of_any_bytes_arrives_unchanged(self):
        self.serve()
        anna, bob = await self.table(2)
        anna.transport.write(b"m$0" + BIGGEST_MOVE + b"\r\nm$0\xff\xfd\x01\r\0$|\nm$0\n")
        await self.hears(bob, b"n$0" + BIGGEST_MOVE, b"n$0\xff\xfd\x01\r\0$|", b"n$0")

    async def test_a_longer_move_is_refused_once_and_the_game_goes_on(self):
        self.serve()
        anna, bob = await self.table(2)
        for size, ending in (65537, b"\n"), (65537, b"\r\n"), (500_000, b"\n"):
            anna.transport.write(b"m$0" + b"x" * size + ending + b"m$0next\n")
            await self.hears(anna, b"k$too_long", b"n$0next")
            await self.hears(bob, b"n$0next")

    async def test_a_client_that_waited_through_a_start_hears_none_of_it_and_gets_a_fresh_table(self):
        self.serve()
        late, (anna,) = await self.stranger(), await self.table(1)
        anna.transport.write(b"p$\nm$0secret\n")
        await self.hears(anna, b"t$0", b"n$0secret")
        late.transport.write(b"i$late\ne$\n")
        await self.hears(late, b"a$0", b"l$late")

    async def test_a_script_that_closes_its_end_gets_every_reply_and_then_withdraws(self):
        self.serve(commands_per_second=1000)
        anna, script = await self.table(2)
        script.transport.write(b"".join(b"m$1%d\n" % count for count in range(2100)) + b"m$1unfinished")
        script.transport.loseWriteConnection()
        moves = [b"n$1%d" % count for count in range(2100)]
        await self.hears(anna, *moves, b"b$1")
        await script.closed
        self.assertEqual(script.buffer.split(), moves)

    async def test_a_player_who_stops_reading_is_withdrawn_and_the_turn_passes(self):
        self.serve()
        deaf, bob = await self.table(2)
        deaf.transport.write(b"p$\n")
        await self.hears(bob, b"t$0")
        deaf.transport.pauseProducing()
        deaf.transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        for _ in range(500):
            bob.transport.write(b"m$1" + BIGGEST_MOVE + b"\r\n")
            if await bob.until(b"\n") == b"b$0\r\n":
                return await self.hears(bob, b"t$1")
        return self.fail("32 MiB were queued for a player who does not read")

    async def test_stopping_closes_every_connection_without_further_news(self):
        self.serve(langames_max_players=3, langames_auto_start=True)
        wires = await self.table(3)
        await self.service.stopService()
        for wire in wires:
            await wire.closed
            self.assertEqual(wire.buffer, b"t$0\r\n")


class Pacing(SynchronousTestCase):
    def seated(self, commands_per_second):
        self.clock = Clock()
        self.clock.advance(1000)
        self.relay = Relay(Hall(Options(), Random(0)), self.clock, commands_per_second)
        players = [self.relay.buildProtocol(None) for _ in range(2)]
        for player in players:
            player.makeConnection(StringTransport())
            player.dataReceived(b"$nick\n")
            player.transport.clear()
        self.clock.advance(10)
        return players

    def test_a_flood_is_delayed_but_loses_nothing_and_holds_up_nobody(self):
        flooder, other = self.seated(8)
        flooder.dataReceived(b"".join(b"m$0%d\n" % count for count in range(40)))
        self.assertEqual((other.transport.value().count(b"n$0"), flooder.transport.producerState), (17, "paused"))
        other.dataReceived(b"e$\n")
        self.assertIn(b"l$", other.transport.value())
        self.clock.pump([1 / 8] * 8)
        self.assertEqual(other.transport.value().count(b"n$0"), 25)
        self.clock.pump([1 / 8] * 16)
        self.assertEqual(flooder.transport.value().split(), [b"n$0%d" % count for count in range(40)])
        self.assertEqual(flooder.transport.producerState, "producing")

    def test_big_moves_count_by_their_size(self):
        flooder, other = self.seated(50)
        flooder.dataReceived((b"m$0" + BIGGEST_MOVE + b"\r\n") * 20)
        self.assertEqual(other.transport.value().count(b"\n"), 7)

    def test_a_line_without_end_is_paced_too(self):
        flooder, _ = self.seated(50)
        flooder.dataReceived(b"x" * 500_000)
        self.assertEqual((flooder.transport.value(), flooder.transport.producerState), (b"k$too_long\r\n", "paused"))

    def test_zero_turns_pacing_off(self):
        flooder, other = self.seated(0)
        flooder.dataReceived(b"m$0x\n" * 5000)
        self.assertEqual(other.transport.value(), b"n$0x\r\n" * 5000)

    def test_a_clock_set_back_pauses_nobody(self):
        player, _ = self.seated(50)
        self.clock.rightNow -= 500
        player.dataReceived(b"e$\ne$\n")
        self.assertEqual(player.transport.value().count(b"l$"), 2)

    def test_a_paused_flooder_who_drops_leaves_nothing_behind(self):
        flooder, other = self.seated(8)
        flooder.dataReceived(b"e$\n" * 40)
        flooder.connectionLost()
        self.assertEqual((other.transport.value(), self.clock.getDelayedCalls()), (b"b$0\r\n", []))


class RelaySettings(SynchronousTestCase):
    def test_by_default_ten_players_wait_for_a_start_by_the_first(self):
        settings = load_settings({}, {})
        self.assertEqual((settings.langames_port, settings.langames_max_players), (7422, 10))
        self.assertEqual((settings.langames_auto_start, settings.langames_draw), (False, False))

    def test_switches_are_read_from_variables(self):
        settings = load_settings({}, {"WQ_LANGAMES_DRAW": "true", "WQ_LANGAMES_AUTO_START": "0"})
        self.assertEqual((settings.langames_draw, settings.langames_auto_start), (True, False))

    def test_a_bad_value_names_its_setting(self):
        for name, value in [
            *(("MAX_PLAYERS", "0"), ("MAX_PLAYERS", "11"), ("ROUNDS", "-1"), ("DRAW", "perhaps")),
            *(("RULES", "two\nlines"), ("RULES", "è" * 2049), ("RULES", "\udce8")),
        ]:
            variable = f"WQ_LANGAMES_{name}"
            self.assertIn(variable, self.assertRaises(BadSetting, load_settings, {}, {variable: value}).code)
