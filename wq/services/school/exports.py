"""A round's results for a spreadsheet. The two writers are chores, and take the tables as JSON."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from wq.catalogue import say
from wq.domain.school.messages import RoundReport
from wq.domain.terms import Language

Table = list[Sequence[str | int]]


def tables(report: RoundReport, language: Language) -> dict[str, Table]:
    """By their titles: a row a pupil, a row a word, and a row an answer."""

    def labels(keys: str) -> list[str]:
        return [say(language, f"label.{key}") for key in keys.split()]

    marks = dict(zip((True, False, None), labels("mark_right mark_wrong mark_none"), strict=True))
    pupils: Table = [labels("nick right wrong unanswered points bonus opponent")]
    pupils += [
        (each.nick, each.right, each.wrong, each.unanswered, each.points, each.bonus, each.opponent)
        for each in report.pupils
    ]
    words: Table = [labels("word expected right wrong unanswered")]
    words += [(each.word, each.expected, each.right, each.wrong, each.unanswered) for each in report.words]
    answers: Table = [labels("nick word answer outcome")]
    answers += [
        (pupil.nick, word.word, answer or "", marks[mark])
        for pupil in report.pupils
        for word, answer, mark in zip(report.words, pupil.answers, pupil.marks, strict=True)
    ]
    return dict(zip(labels("pupils words answers"), (pupils, words, answers), strict=True))


def as_csv(data: bytes) -> bytes:
    """The tables one below another. Excel needs the byte order mark, and with Italian settings, semicolons."""
    delimiter, sheets = msgspec.json.decode(data, type=tuple[str, dict[str, Table]])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    for position, rows in enumerate(sheets.values()):
        writer.writerows([[]] * bool(position) + [[_inert(cell) for cell in row] for row in rows])
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(data: bytes) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        # The quote prefix keeps text from turning into a formula when somebody edits its cell.
        heading, plain = workbook.add_format({"bold": True}), workbook.add_format({"quote_prefix": True})
        for title, rows in msgspec.json.decode(data, type=tuple[str, dict[str, Table]])[1].items():
            sheet = workbook.add_worksheet(title)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    _write(sheet, number, column, cell, plain if number else heading)
            sheet.freeze_panes(1, 0)
            sheet.autofit()
    return file.getvalue()


def _write(sheet: Any, row: int, column: int, cell: str | int, text_format: object) -> None:
    if isinstance(cell, int):
        sheet.write_number(row, column, cell)
    elif cell.startswith("<r>"):  # XlsxWriter would take it for its own markup, and leave it unescaped.
        sheet.write_rich_string(row, column, "<", "r", cell[2:], text_format)
    else:
        sheet.write_string(row, column, cell, text_format)


def _inert(cell: str | int) -> str | int:
    """No text may start a formula, even in a program that splits the line at another separator."""
    if isinstance(cell, int):
        return cell
    return re.sub(
        r"""(^|[,;])(?=[\s"]*[=+\-@＝＋－＠])""", r"\1'", "".join(each if each.isprintable() else " " for each in cell)
    )
