import csv
import io
import re
import zipfile

from tests.protocols.test_web import request, response
from tests.school.live import LiveSchool
from tests.school.school import ANIMALS, as_text, as_workbook, sheets_in
from wq.services.wordlists.reader import LARGEST_FILE, MOST_WORDS

RISKY = [
    *("=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1", "{=1+1}"),
    *("a,=1", "a;=1", 'a",=1', 'a;"=1', "a\n=1", "a\t=1", "http://wq.test/", "<r>&</r>", "007"),
]


class _Files(LiveSchool):
    async def setUp(self):
        self.serve()
        self.prof = await self.teacher("Niccolò", "3ª")

    def upload(self, body, **query):
        return self.fetch("/lists", self.prof.token, body, **query)


class Uploads(_Files):
    async def lists(self):
        return {each["name"]: (each["words"], each["languages"]) for each in (await self.prof.ok("lists"))["lists"]}

    async def test_without_a_name_it_shows_what_it_understood_and_saves_nothing(self):
        answer = await self.upload("italiano;inglese\ncittà;city, town\nboh;\n".encode("cp1252"))
        sample = [["città", ["city", "town"]], ["boh", []]]
        understood = {"words": 2, "bare": 1, "levels": [], "topics": [], "sample": sample, "languages": ["it", "en"]}
        self.assertEqual(answer.json, {"type": "ok", "saved": False, **understood})
        self.assertEqual(await self.lists(), {})

    async def test_with_a_name_a_paste_or_a_workbook_is_saved_with_its_languages(self):
        self.assertTrue((await self.upload(as_text(ANIMALS), name="unità 1")).json["saved"])
        await self.upload(as_workbook([["chat", "cat"]]), name="french", **{"from": "FR"})
        await self.upload(b"Deutsch;Italiano\nHund;cane", name="german")
        saved = {"unità-1": (3, ["it", "en"]), "french": (1, ["fr", "en"]), "german": (1, ["de", "it"])}
        self.assertEqual(await self.lists(), saved)

    async def test_what_cannot_be_read_is_refused_with_its_row(self):
        too_many = as_text({f"parola{number}": "word" for number in range(MOST_WORDS + 1)})
        for body, said in [
            (b"gatto;cat\ncane;dog\n;mouse\n", "row 3"),
            (too_many, "50,000"),
            (b"", "no words"),
            (as_workbook([["gatto", "cat"]])[:-99], "cannot be read"),
        ]:
            answer = await self.upload(body, name="unit")
            self.assertEqual((answer.status, answer.json["code"]), (400, "unreadable_list"))
            self.assertIn(said, answer.json["message"].lower())
        self.assertEqual(await self.lists(), {})

    async def test_the_cause_is_in_the_teacher_s_language(self):
        answer = await self.upload(b"gatto;cat\ncane;dog\n;mouse\n", lang="it")
        self.assertEqual(answer.json["message"], "La lista non si può leggere: riga 3: manca la parola")

    async def test_a_list_names_its_levels_and_topics(self):
        await self.upload(b"word;english;level;topic\ngatto;cat;hard;pets\npane;bread;easy;food\n", name="unit")
        [saved] = (await self.prof.ok("lists"))["lists"]
        self.assertEqual((saved["levels"], saved["topics"]), (["easy", "hard"], ["food", "pets"]))

    async def test_a_body_is_refused_unread_if_it_is_too_large_or_no_teacher_s(self):
        pupil = await self.pupil(self.prof, "3ª", "Anna")
        for token, size in [(self.prof.token.replace("ò", "%C3%B2"), LARGEST_FILE + 1), (pupil.token, LARGEST_FILE)]:
            wire = await self.connect(self.service.http.number)
            wire.transport.write(request("/lists", "POST", authorization=f"Bearer {token}", content_length=size))
            self.assertEqual((await response(wire)).status, 413)

    async def test_an_uploader_who_hangs_up_harms_nobody(self):
        wire, token = await self.connect(self.service.http.number), self.prof.token.encode().decode("latin-1")
        wire.transport.write(
            request("/lists?name=a", "POST", authorization=f"Bearer {token}", content_length=3) + b"a,b"
        )
        wire.transport.loseConnection()
        await wire.closed
        await self.upload(b"gatto,cat", name="b")
        self.assertEqual(set(await self.lists()), {"a", "b"})


class Exports(_Files):
    async def play(self, words, answers):
        anna = await self.pupil(self.prof, "3ª", "Anna")
        await self.upload(as_text(words), name="unit")
        await self.prof.ok("start_round", classroom="3ª", list="unit", words=len(words))
        for answer in answers:
            await anna.ok("answer", text=answer)
        await self.prof.ask("end_round")
        return await self.prof.ok("results", classroom="3ª")

    def export(self, kind, **query):
        return self.fetch(f"/results.{kind}", self.prof.token, classroom="3ª", **query)

    async def test_both_formats_have_the_same_tables_in_either_language(self):
        await self.play({"città": "city"}, ["town"])
        for language, delimiter, title in [("en", ",", "Pupils"), ("it", ";", "Alunni")]:
            sheets = sheets_in((await self.export("xlsx", lang=language)).body)
            pupils, words, answers = sheets.values()
            self.assertEqual((pupils, pupils[1]), (sheets[title], ["anna", 0, 1, 0, -1, 0, "bot"]))
            self.assertEqual((words[1], answers[1][:3]), (["città", "city", 0, 1, 0], ["anna", "città", "town"]))
            text = (await self.export("csv", lang=language)).body.decode()
            rows = csv.reader(io.StringIO(text[1:]), delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
            self.assertEqual((text[0], list(rows)), ("\ufeff", [*pupils, [], *words, [], *answers]))

    async def test_a_download_is_named_after_its_round_and_not_cached(self):
        await self.play(ANIMALS, [])
        headers = (await self.export("csv")).headers
        self.assertRegex(headers.get_filename(), r"^3ª-\d{4}-\d\d-\d\d\.csv$")
        self.assertEqual(headers["cache-control"], "no-store")
        for number in ("0", "2", "-1", "x", "", "9" * 5000):
            answer = await self.export("csv", number=number)
            self.assertEqual((answer.status, answer.json["code"]), (404, "no_round"))

    async def test_no_cell_can_become_a_formula(self):
        await self.play({f"parola{number}": f"@word{number}" for number in range(len(RISKY))}, RISKY)
        workbook = (await self.export("xlsx")).body
        self.assertEqual([row[2].replace("_x000D_", "\r") for row in sheets_in(workbook)["Answers"][1:]], RISKY)
        with zipfile.ZipFile(io.BytesIO(workbook)) as parts:
            self.assertNotRegex(b"".join(map(parts.read, parts.namelist())), rb"<f[ >]|<hyperlink")
        for language in ("en", "it"):
            text = (await self.export("csv", lang=language)).body.decode("utf-8-sig")
            for delimiter in ",;\t":  # A spreadsheet may be set to another than the file's.
                cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
                self.assertEqual([cell for cell in cells if re.match(r"\s*([=+@＝]|-(?!\d+$))", cell)], [])
