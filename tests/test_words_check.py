import contextlib
import io

from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import temporary_folder
from wq.cli import main


class WordsCheckTests(SynchronousTestCase):
    def setUp(self):
        self.path = temporary_folder(self) / "words.csv"

    def check(self, text, *flags):
        self.path.write_text(text, encoding="utf-8")
        with contextlib.redirect_stdout(io.StringIO()) as output:
            main(["words", "check", str(self.path), *flags])
        return [" ".join(line.split()) for line in output.getvalue().splitlines()]

    def test_it_shows_what_was_understood(self):
        self.assertEqual(
            self.check("Francese;Italiano;Livello;Tema\nchien;cane/cagnolino;facile;Animali\nchat\n")[2:],
            [
                "chien cane | cagnolino easy animals",
                "chat -",
                "Words: 2. Without a translation: 1. Languages: fr to it.",
                "Topics: animals",
            ],
        )

    def test_a_long_list_is_shown_whole_only_on_request(self):
        text = "".join(f"parola{number},word\n" for number in range(30))
        self.assertEqual(["parola20 word" in self.check(text, *flags) for flags in ([], ["--all"])], [False, True])
        self.assertIn("parola29 word", self.check(text))

    def test_a_terminal_without_accents_still_shows_the_list(self):
        self.path.write_text("città,city\n", encoding="utf-8")
        with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)) as output:
            main(["words", "check", str(self.path)])
        self.assertIn(rb"citt\xe0", output.buffer.getvalue())

    def test_a_failure_names_the_file_and_the_cause(self):
        missing = self.assertRaises(SystemExit, main, ["words", "check", str(self.path)])
        self.assertEqual(missing.code, f"wq: {self.path}: No such file or directory")
        unreadable = self.assertRaises(SystemExit, self.check, "cane,dog\n,cat\n")
        self.assertEqual(unreadable.code, f"wq: {self.path}: row 2: the word is missing")
