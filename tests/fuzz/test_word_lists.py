import io
import zipfile

import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.fuzz import examples
from tests.fuzz.inputs import damaged, edited, rarely_damaged, texts
from wq.domain.words import WordList
from wq.services.wordlists.reader import read_word_list
from wq.services.wordlists.rows import UnreadableList

CELLS = [
    "cane",
    "dog",
    "Parola",
    "word",
    "English",
    "level",
    "topic",
    "easy",
    "città",
    "1.",
    "7",
    "(a)",
    "[b]",
    "",
    "-",
]
MARKS = ['"', "<br>", "&#0;", "&#xD800;", "&amp;", "**", "#tags column:1", "sep=;", "\ufeff", "\u200b", "\x0c", "\x85"]

cells = st.lists(st.sampled_from(CELLS) | st.sampled_from(CELLS + MARKS) | texts, min_size=1, max_size=2).map("".join)
tables = st.lists(st.lists(cells, max_size=4), max_size=6)


def as_text(rows, separator, ending, encoding):
    return ending.join(map(separator.join, rows)).encode(encoding, errors="replace")


text_files = st.builds(
    as_text,
    tables,
    st.sampled_from([",", ";", "\t", " = ", " - ", "|", ": ", "    "]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)


def workbook_parts():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["word", "translation"], ["cane", "dog"], ["sette", 7], ["vero", True]]):
            sheet.write_row(number, 0, row)
    with zipfile.ZipFile(file) as archive:
        return {
            name: archive.read(name) for name in archive.namelist() if not name.startswith(("docProps", "xl/theme"))
        }


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in parts.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


PARTS = workbook_parts()
workbooks = damaged(st.just(zipped(PARTS))) | st.sampled_from(sorted(PARTS)).flatmap(
    lambda name: damaged(st.just(PARTS[name])).map(lambda data: zipped(PARTS | {name: data}))
)


class WordLists(SynchronousTestCase):
    def assert_playable_or_refused(self, data):
        try:
            entries = read_word_list(data)
        except UnreadableList as refusal:
            str(refusal).encode()
            return
        self.assertEqual(len(WordList(entries)), len(entries))
        for entry in entries:
            self.assertTrue(entry.word and "".join([entry.word, *entry.translations]).isprintable(), entry)
            self.assertTrue(all(map(entry.accepts, entry.translations)), entry)

    def test_punctuation_that_no_answer_could_match_is_no_translation(self):
        [entry] = read_word_list("cane,‘,!,dog".encode())
        self.assertEqual(entry.translations, ("dog",))

    @examples(200)
    @given(rarely_damaged(text_files) | st.binary())
    def test_any_file_gives_playable_entries_or_a_message(self, data):
        self.assert_playable_or_refused(data)

    def test_a_zip_directory_that_python_cannot_read_gives_a_message(self):
        at = zipped(PARTS).index(b"PK\x01\x02")
        unknown_version, name_not_in_utf8 = [(at + 6, 1, b"\x40")], [(at + 9, 1, b"\x08"), (at + 46, 1, b"\xff")]
        for edits in (unknown_version, name_not_in_utf8):
            self.assertRaises(UnreadableList, read_word_list, edited(zipped(PARTS), edits))

    @examples(100)
    @given(workbooks | st.binary().map(lambda rest: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + rest.ljust(600, b"\0")))
    def test_so_does_a_damaged_workbook(self, data):
        self.assert_playable_or_refused(data)
