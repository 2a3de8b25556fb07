import re

from twisted.internet.defer import DeferredQueue
from twisted.internet.error import CannotListenError
from twisted.trial.unittest import TestCase

from tests.support.live import pause
from tests.support.process import ROOT
from wq.langames import LONGEST_MOVE, Client, Refused, Server


class Recorder(Client):
    def __init__(self):
        self.events = DeferredQueue()
        for name in vars(Client):
            if name.startswith("on_"):
                setattr(self, name, lambda *details, name=name: self.events.put((name.removeprefix("on_"), *details)))


class Library(TestCase):
    timeout = 60

    def serve(self, **options):
        self.server = Server(0, **options)
        self.server.start()
        self.addCleanup(pause, 0.01)  # For both ends of each connection to close.
        self.addCleanup(self.server.stop)
        return self.server

    async def sees(self, client, *events):
        for event in events:
            self.assertEqual(await client.events.get(), event)

    async def connected(self):
        client = Recorder()
        await client.connect("127.0.0.1", self.server.port)
        await self.sees(client, ("connected",))
        return client

    async def joined(self, nick, number):
        client = await self.connected()
        client.join(nick)
        await self.sees(client, ("joined", number))
        return client

    async def test_a_game_raises_every_event_and_shows_in_the_server_s_properties(self):
        server = self.serve(rules="it|città", total_rounds=2)
        anna, nico, bob = await self.joined("anna", 0), await self.joined("Niccolò", 1), await self.joined("bob", 2)
        self.assertEqual((nico.index, server.nicks, server.player_count), (1, ["anna", "Niccolò", "bob"], 3))
        self.assertEqual((server.sign_up_closed, server.started, server.round, server.turn), (False, False, 0, None))

        anna.close_sign_up()
        anna.ask_players()
        anna.ask_rules()
        await self.sees(anna, ("players", ["anna", "Niccolò", "bob"]), ("rules", "it|città"))
        self.assertEqual((server.sign_up_closed, server.started), (True, False))

        anna.start_game()
        anna.move(b"7$|\xff\r")
        anna.end_turn(2)
        for client in anna, nico, bob:
            await self.sees(client, ("turn", 0), ("move", 0, b"7$|\xff\r"), ("turn", 2))
        self.assertEqual((server.started, server.round, server.turn), (True, 1, 2))

        bob.withdraw()
        await self.sees(nico, ("withdrawn", 2), ("turn", 0))
        self.assertEqual((bob.index, server.withdrawn, server.withdrawn_count), (None, [False, False, True], 1))

        nico.end_turn(1)
        await self.sees(nico, ("refused", "not_your_turn"))
        anna.close()
        await self.sees(nico, ("withdrawn", 0), ("turn", 1))
        nico.end_turn(1)
        nico.end_turn(1)
        await self.sees(nico, ("turn", 1), ("game_over",))
        self.assertEqual((server.round, server.turn), (2, None))

    async def test_the_host_closes_starts_and_speaks_to_each_table(self):
        server = self.serve()
        anna, bob = await self.joined("anna", 0), await self.joined("bob", 1)
        server.close_sign_up()
        carla = await self.joined("carla", 0)
        first, second = server.tables
        self.assertEqual((first.nicks, second.nicks), (["anna", "bob"], ["carla"]))
        server.send(b"h$your hand", 1)
        server.send_to_all(b"t$not a turn")
        server.start_game()
        await self.sees(anna, ("other", b"t$not a turn"), ("turn", 0))
        await self.sees(bob, ("other", b"h$your hand"), ("other", b"t$not a turn"), ("turn", 0))
        self.assertFalse(second.started)
        second.start_game()
        await self.sees(carla, ("turn", 0))

        for client in anna, bob:
            client.withdraw()
            client.ask_rules()
            while await client.events.get() != ("rules", ""):
                pass
        self.assertEqual((server.tables, server.nicks, first.withdrawn), ([second], ["carla"], [True, True]))

    async def test_changed_options_hold_for_later_tables(self):
        server = self.serve(rules="old")
        anna = await self.joined("anna", 0)
        server.close_sign_up()
        server.rules, server.max_players, server.auto_start, server.draw, server.total_rounds = "new", 1, True, True, 1
        bob = await self.joined("bob", 0)
        anna.ask_rules()
        bob.ask_rules()
        bob.end_turn(0)
        await self.sees(anna, ("rules", "old"))
        await self.sees(bob, ("turn", 0), ("rules", "new"), ("game_over",))
        self.assertEqual((server.rules, server.max_players, server.draw), ("new", 1, True))

    async def test_the_host_s_mistakes_raise(self):
        server = self.serve()
        for name, value in ("max_players", 11), ("max_players", 0), ("total_rounds", -1), ("rules", "a\nb"):
            self.assertRaises(ValueError, setattr, server, name, value)
            self.assertRaises(ValueError, Server, 0, **{name: value})
        self.assertRaises(ValueError, Server, 70000)
        self.assertRaises(ValueError, Server, 0, commands_per_second=-1)
        self.assertRaises(CannotListenError, Server(server.port).start)
        for command in server.start_game, server.close_sign_up:
            self.assertEqual(self.assertRaises(Refused, command).reason, "no_players")
        await self.joined("anna", 0)
        self.assertEqual(self.assertRaises(Refused, server.send, b"h$", 1).reason, "no_such_player")
        self.assertRaises(ValueError, server.send, b"two\nlines", 0)
        self.assertRaises(ValueError, server.send_to_all, b"two\nlines")

    async def test_a_client_sends_only_what_can_arrive_whole(self):
        server = self.serve()
        self.assertRaises(ConnectionError, Client().join, "anna")
        stranger = await self.connected()
        self.assertRaises(Refused, stranger.move, b"x")
        self.assertRaises(ConnectionError, stranger.connect, "127.0.0.1", server.port)
        stranger.ask_players()
        await self.sees(stranger, ("players", []))
        anna = await self.joined("anna", 0)
        for move in b"x\nx$0", b"x" * (LONGEST_MOVE + 1):
            self.assertRaises(ValueError, anna.move, move)
        anna.move(b"x" * LONGEST_MOVE)
        await self.sees(anna, ("move", 0, b"x" * LONGEST_MOVE))

    async def test_stopping_delivers_the_last_words_and_both_ends_can_begin_again(self):
        server = self.serve()
        anna = await self.joined("anna", 0)
        server.send_to_all(b"q$bye")
        await server.stop()
        await self.sees(anna, ("other", b"q$bye"), ("closed",))
        self.assertEqual((anna.index, server.tables), (None, []))
        server.start()
        await anna.connect("127.0.0.1", server.port)
        anna.join("anna")
        await self.sees(anna, ("connected",), ("joined", 0))

    def test_the_docs_name_every_public_member(self):
        named = set(re.findall(r"`(\w+)", (ROOT / "docs" / "langames.md").read_text()))
        self.assertEqual({name for name in [*dir(Server), *dir(Client)] if not name.startswith("_")} - named, set())
