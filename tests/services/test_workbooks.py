"""Workbooks as programs really write them."""

import datetime
import io
import random
import re
import zipfile
from pathlib import Path

import openpyxl
import xlsxwriter
from twisted.trial.unittest import SynchronousTestCase

from tests.services.test_wordlists import CLEAN
from wq.domain.words import Entry
from wq.services.wordlists.reader import read_word_list
from wq.services.wordlists.rows import UnreadableList
from wq.services.wordlists.sheets import LARGEST_UNPACKED

ROWS = [[entry.word, *entry.translations] for entry in CLEAN]
HEADER = ["Italiano", "Inglese"]


def by_openpyxl(rows, merged=(), **other_sheets):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    for cells in merged:
        workbook.active.merge_cells(cells)
    for name, (state, row) in other_sheets.items():
        sheet = workbook.create_sheet(name, 0)
        sheet.sheet_state = state
        sheet.append(row)
    workbook.save(saved)
    return saved.getvalue()


def by_xlsxwriter(rows, merged=(), **other_sheets):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"in_memory": True, "default_date_format": "dd/mm/yy"}) as workbook:
        sheet = workbook.add_worksheet()
        for cells in merged:
            sheet.merge_range(cells, "")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        for name, (state, row) in other_sheets.items():
            other = workbook.add_worksheet(name)
            other.write_row(0, 0, row)
            if state == "hidden":
                other.hide()
    return saved.getvalue()


def with_part(name, content):
    saved = io.BytesIO(by_openpyxl(ROWS))
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return saved.getvalue()


class WorkbookCase(SynchronousTestCase):
    def assert_gives(self, entries, *arguments, **sheets):
        for write in (by_openpyxl, by_xlsxwriter):
            self.assertEqual(read_word_list(write(*arguments, **sheets)), entries, write.__name__)

    def problem(self, data):
        return str(self.assertRaises(UnreadableList, read_word_list, data))

    def assert_refused(self, message, *arguments, **sheets):
        for write in (by_openpyxl, by_xlsxwriter):
            self.assertIn(message, self.problem(write(*arguments, **sheets)))


class LayoutTests(WorkbookCase):
    def test_titles_headers_and_empty_rows_and_columns(self):
        day = datetime.date(2025, 3, 12)
        for title in ([], [["Animali"], []], [[], ["Verifica", day], []], [[day]], [["# my own"]]):
            for header in ([], [HEADER]):
                for margin in ([], [None, None]):
                    self.assert_gives(CLEAN, [margin + row for row in [*title, *header, ROWS[0], [], *ROWS[1:]]])
        self.assert_gives(CLEAN, [[row[0], None, *row[1:]] for row in [HEADER, *ROWS]])

    def test_numbered_rows_and_several_lines_in_a_cell(self):
        self.assert_gives(CLEAN, [[number, *row] for number, row in enumerate(ROWS, 1)])
        self.assert_gives(CLEAN, [[f"{n}. {row[0]}", "\r\n".join(row[1:])] for n, row in enumerate(ROWS, 1)])

    def test_an_anki_export_that_went_through_a_spreadsheet(self):
        self.assert_gives(CLEAN, [[f"<b>{row[0]}</b>&nbsp;", "<br>".join(row[1:])] for row in ROWS])

    def test_a_merged_cell_belongs_to_each_of_its_rows(self):
        rows = [["Le mie parole"], ["Tema", *HEADER], ["Sport", "rete", "net"], [None, None, "goal"], [None, "gol"]]
        self.assert_gives(
            [Entry("rete", ("net", "goal"), topic="sport"), Entry("gol", ("goal",), topic="sport")],
            rows,
            ["A1:C1", "A3:A5", "B3:B4", "C4:C5"],
        )

    def test_only_one_visible_sheet_may_have_words(self):
        self.assert_gives(CLEAN, ROWS, Empty=("visible", []), Old=("hidden", ["cane", "dog"]))
        self.assert_gives(CLEAN, ROWS, Istruzioni=("visible", ["Una parola per riga"]))
        self.assert_refused("words on several sheets", ROWS, Unit2=("visible", ["cane", "dog"]))
        self.assert_refused("the list has no words", [])

    def test_what_libreoffice_saves(self):
        """A merged title and topic, a formula, a number, a date, a note column with an error, and a hidden sheet."""
        expected = [*(Entry(e.word, e.translations, topic="general") for e in CLEAN), Entry("sette", ("7", "seven"))]
        for suffix in ("xlsx", "xls", "ods"):
            entries = read_word_list(
                Path(__file__).with_name("workbooks").joinpath(f"libreoffice.{suffix}").read_bytes()
            )
            if suffix == "ods":  # Calamine does not tell its merged cells.
                self.assertEqual([each.translations for each in entries], [each.translations for each in expected])
            else:
                self.assertEqual(entries, expected)


class ValueTests(WorkbookCase):
    def test_values_read_as_they_were_typed(self):
        rows = [["sette", 7], ["mezzo", 0.5], ["vero", True], [False, "false"]]
        expected = [("sette", "7"), ("mezzo", "0.5"), ("vero", "true"), ("falso", "false")]
        self.assert_gives([Entry(word, (text,)) for word, text in expected], rows)
        self.assertEqual(read_word_list(by_openpyxl([["le sette", datetime.time(7)]])), [Entry("le sette", ("7:00",))])

    def test_a_cell_that_lost_its_text_names_its_row(self):
        for row, message in [
            (["cane", '=LOWER("DOG")'], "a formula has no result"),
            (["=A3", "dog"], "a formula has no result"),
            (["cane", "#N/A"], "'#N/A' cannot be part of a word"),
            (["#REF!", "dog"], "'#REF!' cannot be part of a word"),
            (["primo maggio", datetime.date(2025, 5, 1)], "'2025-05-01' cannot be part of a word: format the cell"),
            ([None, "dog"], "the word is missing"),
        ]:
            self.assert_refused(f"row 6: {message}", [[], [], *ROWS, row])

    def test_a_column_that_is_left_out_may_hold_anything(self):
        self.assert_gives([Entry("cane", ("dog",))], [[*HEADER, "Voto", "Note"], ["cane", "dog", "=1/0", "#N/A"]])


class DamageTests(WorkbookCase):
    def test_a_zip_bomb_is_not_unpacked(self):
        bomb = with_part("xl/media/big", bytes(LARGEST_UNPACKED))
        self.assertIn("can unpack to at most 64 MiB", self.problem(bomb))
        understated = bomb.replace(LARGEST_UNPACKED.to_bytes(4, "little") + b"\x0c\0", b"\1\0\0\0\x0c\0")
        self.assertIn("not a workbook that can be read", self.problem(understated))

    def test_a_cell_far_away_is_not_followed(self):
        for cell, message in [("D1000000", "reaches row 1000000 and column 4"), ("XFD1048576", "not a workbook")]:
            workbook, saved = openpyxl.Workbook(), io.BytesIO()
            workbook.active["A1"] = workbook.active[cell] = "cane"
            workbook.save(saved)
            self.assertIn(message, self.problem(saved.getvalue()))

    def test_any_damage_gives_the_same_words_or_a_message(self):
        whole, chance = by_xlsxwriter(ROWS), random.Random(0)
        headers = [found.start() for found in re.finditer(b"PK", whole)][1:]
        for _ in range(300):
            damaged = bytearray(whole)
            damaged[min(chance.choice(headers) + chance.randrange(80), len(whole) - 1)] = chance.randrange(256)
            try:
                self.assertEqual(read_word_list(bytes(damaged)), CLEAN)
            except UnreadableList as error:
                self.assertRegex(str(error), "workbook|no words")
