"""The real `wq play`, through a pseudo-terminal."""

import re
import signal
import subprocess

import psutil

from tests.support.live import ENGLISH, LiveCase, pause, write_words
from tests.support.terminal import CTRL_C, DOWN, ESCAPE, F2, PLAY, RIGHT, Terminal
from tests.support.world import temporary_folder
from wq.client.terminal.app import DEAF_SECONDS

ANY_WORD = "|".join(ENGLISH)
PASSWORD = "sègreta"


class TerminalCase(LiveCase):
    def setUp(self):
        self.home = temporary_folder(self)

    def play(self, **variables):
        address = f"127.0.0.1:{self.port}"
        return Terminal(self, self.home, address, WQ_PYRO_PORT=str(self.service.pyro.number), **variables)

    async def signed_up(self, nick="anna", remember=False, **variables):
        terminal = self.play(**variables)
        await terminal.shows("New here")
        terminal.type(f"{F2}{nick}\r{PASSWORD}\r{PASSWORD}{DOWN + RIGHT if remember else ''}\r")
        await terminal.shows(f"1  {nick}")
        return terminal

    def kept(self):
        [path] = [path for path in self.home.rglob("*") if path.is_file()]
        return path


class GameTests(TerminalCase):
    def setUp(self):
        super().setUp()
        self.serve()

    async def test_a_whole_duel_and_the_call_for_a_rematch(self):
        terminal, bob = await self.signed_up("niccolò"), await self.player("bob")
        await bob.ok("add_friend", nick="niccolò")
        await bob.ok("challenge", nick="niccolò")
        await terminal.shows("bob challenges you")
        terminal.type(F2)
        await bob.event("duel_started")
        for answered in range(3):
            word = (await terminal.shows(rf"(?s)niccolò +\S+ +{answered}/3.*?({ANY_WORD}).*give up"))[1]
            await bob.ok("answer", text="no idea")
            terminal.type(ENGLISH[word] + "\r")
        await terminal.shows(r"(?s)You won!.*niccolò 6 \+3.*r rematch")
        self.assertIn("green", terminal.colours())
        terminal.type("r")
        self.assertEqual((await bob.event("challenged"))["from"], "niccolò")
        await bob.ok("decline")

    async def test_practice_and_then_a_duel_with_the_bot(self):
        terminal = await self.signed_up()
        terminal.type("p\r")
        await self.translate(terminal, "Practice")
        await terminal.shows("3 of 3 right")
        await pause(DEAF_SECONDS)
        terminal.type(ESCAPE)
        await terminal.shows("practice +played")
        terminal.type("b\r")
        await self.translate(terminal, "anna")
        await terminal.shows(r"(?s)anna 6.*bot -?\d.*r rematch")

    async def translate(self, terminal, label):
        for answered in range(3):
            word = (await terminal.shows(rf"(?s){label} +\S+ +{answered}/3.*?({ANY_WORD}).*in English"))[1]
            terminal.type(ENGLISH[word] + "\r")

    async def test_a_typing_round(self):
        terminal, bob = await self.signed_up(), await self.player("bob")
        room = (await bob.ok("typing", mode="race"))["room"]
        await bob.ok("setup", goal=10)
        await bob.ok("ready")
        terminal.type("t")
        await terminal.shows(f"{room} +race")
        terminal.type("\r")
        await terminal.shows("Enter ready")
        terminal.type("\r")
        score = 0
        while score < 10:
            word = (await terminal.shows(rf"(?s)Score {score} .*?({ANY_WORD})"))[1]
            terminal.type(word)
            score += len(word)
        await terminal.shows(rf"(?s)Won by anna.*anna +{score} +\d+ +100%")

    async def test_a_dungeon(self):
        terminal = await self.signed_up()
        terminal.type("d")
        await terminal.shows("(?s)You +█+.*Monster +█+.*torch")
        while not re.search("You won|You lost|It is a draw", terminal.text):
            terminal.type("1")
            await pause(0.02)
        terminal.type(ESCAPE)
        await terminal.shows("dungeon +(won|lost|drawn)")


class ScreenTests(TerminalCase):
    def setUp(self):
        super().setUp()
        self.serve()

    async def test_it_follows_a_resize_down_to_a_notice_and_back(self):
        terminal = await self.signed_up()
        terminal.resize(10, 30)
        await terminal.shows("too small")
        terminal.resize(30, 100)
        await terminal.shows(r"┌─ Recent games ─{81}┐")

    async def test_no_color_means_none(self):
        terminal = await self.signed_up(NO_COLOR="1")
        self.assertEqual(terminal.colours(), set())

    async def test_a_terminal_with_no_utf8_gets_ascii(self):
        terminal = self.play(LC_ALL="C")
        await terminal.shows(r"(?s)\+- Log in -+\+.*Ctrl-C")
        self.assertTrue(terminal.output.isascii())

    async def test_an_unknown_key_neither_closes_a_form_nor_types_in_it(self):
        terminal = await self.signed_up()
        terminal.type("abo\x1b[1;5Cb")
        await terminal.shows(r"Nick +bob\.")


class LeavingTests(TerminalCase):
    async def test_every_way_out_restores_the_terminal(self):
        self.serve()
        for way in CTRL_C, signal.SIGTERM, signal.SIGHUP, signal.SIGINT:
            terminal = self.play()
            await terminal.shows("New here")
            self.assertFalse(terminal.is_restored)
            (terminal.type if way == CTRL_C else terminal.process.send_signal)(way)
            self.assertEqual((await terminal.exit_status(), terminal.is_restored), (0, True), terminal.text)

    async def test_closing_the_window_logs_out_a_player_who_is_not_remembered(self):
        self.serve()
        terminal = await self.signed_up()
        terminal.type("d")
        await terminal.shows("torch")
        terminal.close()
        await terminal.exit_status()
        # A connection that was merely lost would have kept the game.
        self.assertIsNone((await (await self.json()).ok("login", nick="anna", password=PASSWORD))["playing"])
        self.assertNotIn("anna", self.kept().read_text())

    async def test_remember_me_keeps_a_private_token_until_logging_out(self):
        self.serve()
        first = await self.signed_up(remember=True)
        self.assertEqual(self.kept().stat().st_mode & 0o777, 0o600)
        self.assertNotIn("greta", self.kept().read_text() + first.output.decode())
        second = Terminal(self, self.home)
        await second.shows(f"anna @ 127.0.0.1:{self.port}")
        await first.shows("another")
        first.type(CTRL_C)
        await first.exit_status()
        self.assertIn("anna.", self.kept().read_text())
        second.type("o" + CTRL_C)
        await second.exit_status()
        self.assertNotIn("anna", self.kept().read_text())

    async def test_a_server_that_restarts_gives_a_message_and_the_player_is_let_back_in(self):
        data = str(temporary_folder(self))
        self.serve(data_dir=data)
        terminal = await self.signed_up()
        terminal.type("d")
        await terminal.shows("torch")
        await self.service.stopService()
        await terminal.shows("(?s)Trying again.*does not count")
        self.serve(data_dir=data, port=self.port)
        await terminal.shows(r"anna @ \S+ *\n +\n")

    async def test_local_play_keeps_its_records_and_leaves_no_server_behind(self):
        words = str(write_words(self.home))
        for expected in "You have not played", "dungeon +lost":
            terminal = Terminal(self, self.home, "--local", WQ_DICTIONARY=words)
            await terminal.shows(f"(?s)1  player.*{expected}.*b bot +p practice")
            [server] = psutil.Process(terminal.process.pid).children()
            terminal.type("d")
            await terminal.shows("torch")
            terminal.type("3")
            await terminal.shows("You lost")
            terminal.type(CTRL_C)
            self.assertEqual((await terminal.exit_status(), server.is_running()), (0, False))

    def test_without_a_terminal_it_says_so(self):
        ended = subprocess.run([*PLAY, "--local"], stdin=subprocess.DEVNULL, capture_output=True, text=True)
        self.assertEqual((ended.returncode, ended.stderr), (1, "wq play needs a terminal.\n"))
