import subprocess
import sys
from threading import Timer

from twisted.trial.unittest import SynchronousTestCase

from tests.support.process import ROOT, ServerProcess
from tests.support.world import temporary_folder


class Terminal:
    """The example in a process of its own, which is killed if a test waits for it in vain."""

    def __init__(self, case, *arguments):
        command = [sys.executable, ROOT / "examples" / "word_chain.py", *arguments]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        watchdog = Timer(60, self.process.kill)
        watchdog.start()
        case.addCleanup(watchdog.cancel)
        case.addCleanup(self.process.__exit__, None, None, None)
        case.addCleanup(self.process.kill)

    def shows(self, text):
        skipped = []
        for line in self.process.stdout:
            if text in line:
                return line
            skipped.append(line)
        raise AssertionError(f"{text!r} is not in {skipped}")

    def answers(self, prompt, line):
        self.shows(prompt)
        print(line, file=self.process.stdin, flush=True)


class WordChain(SynchronousTestCase):
    def test_two_people_play_a_hosted_game_to_the_end(self):
        anna = Terminal(self, "anna", "--serve", "--port=0", "--rounds=2")
        port = anna.shows("Hosting").split()[-1].rstrip(".")
        anna.shows("At the table: anna.")
        bob = Terminal(self, "bob", f"--port={port}")
        bob.answers("At the table: anna, bob.", "")
        bob.shows("Only the first player")
        anna.answers("At the table: anna, bob.", "")
        bob.answers("Waiting for anna", "early")
        bob.shows("Wait for your turn")
        anna.answers("Your turn: any word", "Aiuola")
        bob.answers("starts with a", "zebra")
        bob.answers("It must start with a", "aiuola")
        bob.answers("has been used", "a b")
        bob.answers("2 to 30 letters", "attività")
        anna.answers("starts with a", "")
        bob.answers("anna passes", "")
        for terminal in anna, bob:
            terminal.shows("Game over: bob 8, anna 6")
            self.assertEqual(terminal.process.wait(), 0)

    def test_it_plays_on_word_quizzle_s_relay_and_goes_on_when_a_player_leaves(self):
        server = ServerProcess(self, temporary_folder(self) / "data", langames_rounds=1)
        port = "--port=" + server.printed(r"LANGAMES: +127.0.0.1 port (\d+)")
        anna = Terminal(self, "anna", port)
        anna.shows("At the table: anna.")
        bob = Terminal(self, "bob", port)
        bob.shows("At the table: anna, bob.")
        anna.answers("At the table: anna, bob.", "")
        anna.shows("Your turn")
        anna.process.stdin.close()
        bob.shows("anna has left")
        bob.answers("Your turn", "solo")
        self.assertEqual(bob.shows("Game over"), "Game over: bob 4\n")
        self.assertEqual((anna.process.wait(), bob.process.wait()), (0, 0))
