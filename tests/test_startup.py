import socket

from tests.support.live import ClientCase
from tests.support.process import ROOT, SERVE, TWISTD, ServerProcess
from tests.support.world import temporary_folder
from wq.domain.words import Selection
from wq.tap import load_words

LAUNCHERS = [SERVE, [*TWISTD, "-n", "wq"], [*TWISTD, "-ny", str(ROOT / "etc" / "wq.tac")]]


class StartupTests(ClientCase):
    def setUp(self):
        self.data = temporary_folder(self) / "data"

    def assert_refused(self, server, setting):
        self.assertNotEqual(server.process.wait(30), 0)
        self.assertNotIn("Traceback", server.output)
        self.assertEqual(sum(setting in line for line in server.output.splitlines()), 1, server.output)

    async def test_every_launcher_serves_the_same_store(self):
        for number, launcher in enumerate(LAUNCHERS):
            server = ServerProcess(self, self.data, launcher)
            player = await self.player(f"player{number}", server.port)
            for earlier in range(number):
                await player.ok("add_friend", nick=f"player{earlier}")
            self.assertNotIn("Traceback", server.stop())

    def test_a_bad_setting_stops_every_launcher(self):
        for launcher in LAUNCHERS:
            self.assert_refused(ServerProcess(self, self.data, launcher, words="many"), "WQ_WORDS")

    def test_a_port_in_use_stops_every_launcher(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            for launcher in LAUNCHERS:
                server = ServerProcess(self, self.data, launcher, pyro_port=taken.getsockname()[1])
                self.assert_refused(server, "WQ_PYRO_PORT")

    def test_a_second_server_cannot_take_the_store(self):
        ServerProcess(self, self.data)
        self.assert_refused(ServerProcess(self, self.data), "in use by another server")

    def test_a_missing_word_list_stops_the_start(self):
        self.assert_refused(ServerProcess(self, self.data, dictionary=self.data / "none.csv"), "WQ_DICTIONARY")

    async def test_two_people_duel_in_text_and_find_their_ranking_after_a_crash(self):
        english = {entry.word: entry.translations[0] for entry in load_words("").select(Selection())}
        server = ServerProcess(self, self.data)
        anna, bob = await self.connect(server.port), await self.connect(server.port)
        bob.transport.write(b"register bob secret\r\nlogin bob secret\r\n")
        await bob.until(b"Hello")
        anna.transport.write(b"register anna secret\r\nlogin anna secret\r\nadd_friend bob\r\nchallenge bob easy\r\n")
        await bob.until(b"anna challenges you")
        bob.transport.write(b"accept anna\r\n")
        for _ in range(8):
            await anna.until(b" s] ")
            word = (await anna.until(b"\r\n")).decode().strip()
            anna.transport.write(english[word].encode() + b"\r\n")
        await bob.until(b"anna has finished")
        bob.transport.write(b"boh\r\n" * 8)
        await bob.until(b"anna wins!")
        server.kill()

        bob = await self.connect(ServerProcess(self, self.data).port)
        bob.transport.write(b"login bob secret\r\nranking\r\nquit\r\n")
        self.assertRegex((await bob.until(b"Goodbye")).decode(), r"1  anna +19\r\n +2  bob +-8")
