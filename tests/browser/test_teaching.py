import csv
import io

from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

from tests.browser.case import BrowserCase, follow, press
from tests.browser.teacher_tour import WORDS, confirm, join_class, make_teacher
from tests.support.world import temporary_folder


def spreadsheet(rows):
    with Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for position, row in enumerate(rows):
            sheet.write_row(position, 0, row)
    return {"name": "Casa (1).xlsx", "mimeType": "application/octet-stream", "buffer": file.getvalue()}


def play(pupil, english):
    position = pupil.event("duel_started")
    while position["word"]:
        position = pupil.ok("answer", text=english[position["word"]])


class TeachingTests(BrowserCase):
    def teacher(self):
        self.serve()
        page = self.player("Niccolò")
        make_teacher(self, page, "Niccolò")
        return page

    def create_class(self, page):
        page.get_by_label("New class").fill("3 B")
        press(page, "Create class")
        self.see_heading(page, "3-B")

    def download(self, page, format):
        with page.expect_download() as started:
            press(page, f"Download {format}")
        path = temporary_folder(self) / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def test_a_teacher_goes_from_a_spreadsheet_to_an_export(self):
        page = self.teacher()
        page.get_by_label("Or paste").fill("gatto = cat\n= dog\ncasa = house")
        press(page, "Check words")
        self.see(page, "row 2")
        self.assertIn("400", self.errors.pop())
        page.get_by_label("Upload a file").set_input_files(spreadsheet([("Italiano", "Inglese"), *WORDS.items()]))
        self.expect(page.get_by_role("row")).to_have_text(["WordAnswers", *map("".join, WORDS.items())])
        press(page, "Save list")
        self.see(page, "Italian → English · Words: 3")

        self.create_class(page)
        anna, bruno = join_class(self, page, "anna", "bruno")
        page.get_by_label("Word list").select_option("Casa-1")
        press(page, "Start round")
        play(anna, {**WORDS, "divano": "couch"})
        self.see(page, "1 of 2 finished")
        page.reload()
        self.see(page, "1 of 2 finished")
        play(bruno, WORDS)
        follow(page, "Results")
        right = page.get_by_role("row").filter(has_text="anna").get_by_role("cell").nth(1)
        self.expect(right).to_have_text("2")
        press(page, "Accept “couch”")
        self.expect(right).to_have_text("3")

        rows = list(csv.reader(self.download(page, "CSV").read_text(encoding="utf-8-sig").splitlines()))
        self.assertIn(["anna", "3", "0", "0"], [row[:4] for row in rows])
        sheet = CalamineWorkbook.from_path(self.download(page, "xlsx")).get_sheet_by_index(0)
        self.assertIn(["anna", 3, 0, 0], [row[:4] for row in sheet.to_python()])

        follow(page, "3-B")
        press(page, "Start round")
        press(page, "End now")
        confirm(page, "End now")
        follow(page, "Results")
        self.expect(right).to_have_text("0")
        press(page, "Earlier")
        self.expect(right).to_have_text("3")

        follow(page, "Teach")
        press(page, "Delete list Casa-1")
        confirm(page, "Delete list")
        self.see(page, "No lists yet")

    def test_a_teacher_looks_after_pupils_who_have_no_teach_area(self):
        page = self.teacher()
        self.create_class(page)
        page.get_by_label("New accounts").fill("\n".join([*["Anna" + " " * 2000 + "Neri"] * 4, "Rossi, Maria"]))
        press(page, "Create accounts")
        self.see(page, "0 of 5 online")
        page.emulate_media(media="print")
        self.assertEqual(page.locator("body").inner_text().split(), page.locator(".slips").inner_text().split())
        page.emulate_media(media="screen")
        press(page, "Discard slips")

        page.get_by_label("Extra time: rossi.maria").select_option("+30%")
        page.reload()
        self.expect(page.get_by_label("Extra time: rossi.maria")).to_have_value("+30%")
        press(page, "Manage rossi.maria")
        confirm(page, "Reset password")
        pupil = self.visit(f"{self.url}#teach")
        self.enter(pupil, "rossi.maria", "Log in", page.locator(".slip code").last.text_content())
        self.see_heading(pupil, "Ciao, rossi.maria!")
        self.expect(pupil.get_by_role("link", name="Teach")).to_have_count(0)

        press(page, "Manage anna.neri2")
        confirm(page, "Remove")
        self.see(page, "1 of 4 online")
        code = page.locator(".join-code").text_content()
        press(page, "New code")
        confirm(page, "New code")
        self.expect(page.locator(".join-code")).not_to_have_text(code)
        press(page, "Delete class")
        confirm(page, "Delete class")
        self.see(page, "Start with a class")
