"""The server as a process, with the operator, a teacher and a class around it."""

import csv
import io
import subprocess
import sys

from Pyro5.api import Proxy
from twisted.internet.defer import Deferred, gatherResults

from tests.protocols.test_websocket import handshake, upgraded
from tests.school.live import fetch
from tests.school.school import as_workbook, sheets_in
from tests.support.live import ClientCase
from tests.support.process import ServerProcess, environment
from tests.support.world import temporary_folder

WORDS = {"gatto": "cat", "cane": "dog", "città": "city", "caffè": "coffee", "mela": "apple", "pane": "bread"}


def everyone(coroutines):
    return gatherResults(map(Deferred.fromCoroutine, coroutines), consumeErrors=True)


class _Process(ClientCase):
    timeout = 180

    def setUp(self):
        self.data = temporary_folder(self) / "data"

    def start(self, **settings):
        self.server = ServerProcess(self, self.data, **settings)
        self.port, self.http_port = self.server.port, int(self.server.printed(r"Browser: +\S+:(\d+)/"))

    def admin(self, *arguments, status=0):
        command = [sys.executable, "-m", "wq", "admin", *arguments]
        done = subprocess.run(command, env=environment(self.data), capture_output=True, text=True, timeout=60)
        self.assertEqual((done.returncode, "Traceback" in done.stderr), (status, False), done.stderr)
        return done.stdout + done.stderr

    async def first_teacher(self):
        password = self.admin("teacher", "prof").splitlines()[0].split()[-1]
        prof = await self.json()
        await prof.log_in("prof", password)
        return prof


class Appointing(_Process):
    async def test_on_a_running_server_it_counts_at_once(self):
        self.start()
        anna = await self.player("Anna")
        self.assertEqual((await anna.ask("create_class", classroom="3A"))["code"], "not_teacher")
        self.assertEqual(self.admin("teacher", "anna"), "Anna is now a teacher.\n")
        await anna.ok("create_class", classroom="3A")
        self.admin("teacher", "anna", "--revoke")
        self.assertEqual((await anna.ask("class", classroom="3A"))["code"], "not_teacher")
        self.assertIn("Nobody is called bob", self.admin("teacher", "bob", "--revoke", status=1))
        self.assertIn("reserved", self.admin("teacher", "bot", status=1))

    async def test_on_a_stopped_or_killed_server_it_counts_from_the_next_start(self):
        self.assertIn("has no data", self.admin("status", status=1))
        for nick, end in [("anna", ServerProcess.stop), ("bob", ServerProcess.kill)]:
            self.start()
            await self.player(nick)
            end(self.server)
            self.admin("teacher", nick)
        self.start()
        for nick in ("anna", "bob"):
            self.assertTrue((await (await self.json()).ok("login", nick=nick, password="secret"))["teacher"])

    async def test_pyro_registers_into_a_class_on_a_server_that_needs_a_code(self):
        self.start(registration="code")
        prof = await self.first_teacher()
        code = (await prof.ok("create_class", classroom="3A"))["code"]
        with Proxy(self.server.printed(r"(PYRO:\S+)")) as proxy:
            outcomes = [proxy.register("anna", "x", *more)["code"] for more in ([], ["WRONG"], [7], [code])]
            outcomes.append(proxy.registra_utente("bob", "x", code=code)["code"])
        self.assertEqual(outcomes, ["code_required", "bad_code", "bad_request", "ok", "ok"])
        self.assertEqual([each["nick"] for each in (await prof.ok("class", classroom="3A"))["pupils"]], ["anna", "bob"])


class Lesson(_Process):
    async def attend(self, number, nick, password):
        """Half of the class is in a browser."""
        if number % 2:
            pupil = await self.json()
        else:
            wire = await self.connect(self.http_port)
            wire.transport.write(handshake())
            pupil = await upgraded(wire)
        await pupil.log_in(nick, password)
        return pupil

    async def take_part(self, pupil, known):
        """Knows the first few words of the list, and says "town" to the rest."""
        answers, word = dict(list(WORDS.items())[:known]), (await pupil.event("duel_started"))["word"]
        while word:
            verdict = await pupil.ok("answer", text=answers.get(word, "town"))
            self.assertEqual((verdict["correct"], verdict["expected"]), (word in answers, None))
            word = verdict["word"]
        review = (await pupil.event("duel_ended"))["review"]
        self.assertEqual({each["word"]: each["expected"] for each in review}, WORDS)

    async def test_a_teacher_and_thirty_pupils_go_from_a_spreadsheet_to_exported_results(self):
        self.start(registration="code")
        prof = await self.first_teacher()
        sheet = as_workbook([["Unit 1"], [], ["Italiano", "Inglese"], *WORDS.items()])
        preview = (await fetch(self.http_port, "/lists", prof.token, sheet)).json
        self.assertEqual(preview["sample"], [[word, [english]] for word, english in WORDS.items()])
        await fetch(self.http_port, "/lists", prof.token, sheet, name="Unit 1")

        code = (await prof.ok("create_class", classroom="3A"))["code"]
        names = "\n".join(f"Pupil {number}" for number in range(25))
        slips = (await prof.ok("create_pupils", classroom="3A", names=names))["accounts"]
        logins, door = [(slip["nick"], slip["password"]) for slip in slips], await self.json()
        for number in range(5):
            await door.ok("register", nick=f"own{number}", password="secret", code=code)
            logins.append((f"own{number}", "secret"))
        pupils = await everyone(self.attend(number, *login) for number, login in enumerate(logins))
        known = {pupil.nick: number % 7 for number, pupil in enumerate(pupils)}

        self.assertEqual((await prof.ok("start_round", classroom="3A", list="Unit-1"))["pupils"], 30)
        await everyone(self.take_part(pupil, known[pupil.nick]) for pupil in pupils)
        await prof.event("round_ended")
        self.assertEqual([line["answered"] for line in prof.events[-1]["pupils"]], [len(WORDS)] * 30)
        asked = [each["word"] for each in (await prof.ok("results", classroom="3A"))["words"]]
        await prof.ok("accept_answer", classroom="3A", number=1, word=asked.index("città") + 1, answer="town")

        self.assertNotIn("Traceback", self.server.stop())
        self.start()
        sheets = sheets_in((await fetch(self.http_port, "/results.xlsx", prof.token, classroom="3A")).body)
        right = {nick: count + (count < 3) for nick, count in known.items()}
        self.assertEqual(
            {row[0]: row[1:4] for row in sheets["Pupils"][1:]}, {n: [r, 6 - r, 0] for n, r in right.items()}
        )
        by_word = {word: sum(count > place for count in known.values()) for place, word in enumerate(WORDS)}
        self.assertEqual({row[0]: row[2] for row in sheets["Words"][1:]}, by_word | {"città": 30})
        text = (await fetch(self.http_port, "/results.csv", prof.token, classroom="3A")).body.decode("utf-8-sig")
        rows = [row for row in csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC) if row]
        self.assertEqual((rows, len(sheets["Answers"])), ([row for sheet in sheets.values() for row in sheet], 181))
