"""A list gives the same entries however it was saved, or a message with the row and the cause."""

import csv
import io

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from wq.domain.words import Entry
from wq.services.wordlists.reader import LARGEST_FILE, MOST_WORDS, read_word_list
from wq.services.wordlists.rows import UnreadableList

CLEAN = [Entry("città", ("city",)), Entry("rete", ("net", "network")), Entry("all'alba", ("at dawn",))]
BARE = [Entry(entry.word) for entry in CLEAN]
ROWS = "città,city\nrete,net,network\nall'alba,at dawn\n"
BARE_ROWS = "città\nrete\nall'alba\n"


def read(text):
    return read_word_list(text.encode())


def lines(pattern, between=", "):
    return "".join(
        pattern.format(n=number, word=entry.word, english=between.join(entry.translations)) + "\n"
        for number, entry in enumerate(CLEAN, 1)
    )


class ListCase(SynchronousTestCase):
    def assert_all_give(self, entries, *texts):
        for text in texts:
            self.assertEqual(read(text), entries, text)

    def assert_refused(self, text, message):
        self.assertIn(message, str(self.assertRaises(UnreadableList, read, text)))


class SavedFileTests(ListCase):
    @given(
        st.sampled_from(",;\t"),
        st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        st.sampled_from(["\n", "\r\n", "\r"]),
        st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        st.sampled_from([[], [["Il mio elenco"], []], [["Vocabolario, classe 3B"], []], [["Animali"]]]),
        st.sampled_from([[], [["Italiano", "Inglese"]], [["word", "translations"]]]),
        st.sampled_from([", ", ";", " / ", "\n", None]),
        st.integers(0, 1),
    )
    def test_a_spreadsheet_reads_the_same_however_it_is_saved(
        self, delimiter, encoding, line_end, quoting, title, header, between, margin
    ):
        body = [[e.word, *([between.join(e.translations)] if between else e.translations)] for e in CLEAN]
        saved = io.StringIO()
        writer = csv.writer(saved, delimiter=delimiter, quoting=quoting, lineterminator="\n")
        writer.writerows(([""] * margin + row + [""] * 4)[:5] for row in [*title, *header, *body, []])
        self.assertEqual(read_word_list(saved.getvalue().replace("\n", line_end).encode(encoding)), CLEAN)

    def test_utf8_that_looks_unlike_prose_is_still_utf8(self):
        for encoding in ("utf-8", "utf-8-sig"):
            self.assertEqual(read_word_list(lines("• {word}→{english}").encode(encoding)), CLEAN)

    def test_typed_separators(self):
        for separator in ("=", " = ", ": ", " - ", "- ", " – ", " -> ", " => ", "→", " > ", " | ", "\t\t", "     "):
            rows = lines("{word}" + separator + "{english}")
            self.assert_all_give(CLEAN, rows, f"Italiano{separator}Inglese\n{rows}")
        self.assert_all_give(CLEAN, "città: city\nrete = net, network\nall'alba;at dawn")

    def test_numbers_and_bullets_are_not_part_of_the_words(self):
        patterns = ["{n}. {word} - {english}", "{n}) {word}={english}", "- {word}: {english}", "•\t{word},{english}"]
        self.assert_all_give(CLEAN, *map(lines, patterns), lines("{n};{word};{english}"))
        self.assert_all_give(CLEAN, "#;word;translation;notes\n" + lines("{n};{word};{english};hard to say"))
        self.assert_all_give(BARE, lines("{n}. {word}"), "N.,Parola,Livello\n" + lines("{n},{word},"))

    def test_more_bullets(self):
        self.assert_all_give(CLEAN, *(lines(bullet + "{word} = {english}") for bullet in ("\uf0b7\t", "a) ", "-")))

    def test_a_slash_or_hyphen_parts_only_a_list_that_has_it_throughout(self):
        self.assert_all_give(CLEAN, lines("{word} / {english}", " / "), lines("{word}-{english}", "/"))
        self.assert_all_give([*BARE, Entry("week-end")], BARE_ROWS + "week-end\n")
        self.assertEqual([entry.word for entry in read("e-mail,email\nweek-end,weekend")], ["e-mail", "week-end"])

    def test_a_comma_before_a_typed_separator_belongs_to_the_word(self):
        entries = [Entry("casa, abitazione", ("house", "home")), Entry("Sì, grazie", ("Yes, please",))]
        for mark in ("=", "->", "-"):
            text = f"casa, abitazione {mark} house, home\nSì, grazie {mark} Yes, please\n"
            self.assert_all_give(entries, text)
            self.assert_all_give([*CLEAN, *entries], lines("{word} = {english}") + text)

    def test_markdown(self):
        table = "| Italian | English |\n|---|---|\n" + lines("| **{word}** | {english} |")
        self.assert_all_give(CLEAN, table, f"```csv\n{ROWS}```\n", f"# Words\n{ROWS}")

    def test_anki_exports(self):
        own_columns = "#separator:tab\n#guid column:1\n#notetype column:2\n#deck column:3\n#tags column:6\n"
        self.assert_all_give(
            CLEAN,
            own_columns + lines('"#a,{n}"\tBasic\tItalian::Unit 1\t{word}\t{english}\tnoun leech'),
            "#html:true\n" + lines('<b>{word}</b>&nbsp;[sound:{n}.mp3]\t"<div class=""a"">{english}</div>"', "<br>"),
            lines("{word}\t{english}").replace("'", "&#x27;"),
        )

    def test_excels_leftovers(self):
        self.assert_all_give(CLEAN, "sep=;\n" + lines("{word};{english}"), lines("{word},{english};;"))
        self.assert_all_give(CLEAN, lines('"{word},{english}"'))

    def test_invisible_characters_and_unicode_form_make_no_difference(self):
        self.assert_all_give(CLEAN, ROWS.replace("à", "a\u0300").replace("rete", "\ufeff re\u00adte\u00a0"))


class HeaderTests(ListCase):
    def test_headers_are_not_words(self):
        headers = ["Parola italiana,Traduzione in inglese", "Term,Definition", "Fronte,Retro", "Parola,Word"]
        self.assert_all_give(CLEAN, *(f"{header}\n{ROWS}" for header in [*headers, "word,what it means"]))
        self.assert_all_give(BARE, *(f"{header}\n{BARE_ROWS}" for header in ["word", "Italiano", "PAROLE"]))

    def test_the_header_gives_the_order_and_what_to_leave_out(self):
        self.assert_all_give(CLEAN, "English word;Note;Italian translation\n" + lines("{english};a - b;{word}"))

    def test_the_header_can_name_other_languages(self):
        for header, languages in [
            ("Francese;Italiano", ("fr", "it")),
            ("Italian word;German translation", ("it", "de")),
            ("latin;english", ("la", "en")),
            ("Francese;Traduzione", ("fr", "it")),
            ("Parola;Francese", ("it", "fr")),
            ("Parola;Inglese;Es.", ("it", "en")),
        ]:
            self.assertEqual(read(f"{header}\nuno;due\n"), [Entry("uno", ("due",), languages=languages)])
        self.assert_all_give(CLEAN, "Italiano;Francese;Inglese\n" + lines("{word};mot;{english}"))

    def test_one_named_language_fixes_its_own_column(self):
        headers = ["Inglese;Traduzione", "Word;Traduzione italiana", "English;Meaning", "English word;Traduzione"]
        self.assert_all_give(CLEAN, *(f"{header}\n" + lines("{english};{word}") for header in headers))
        self.assert_all_give(CLEAN, "N.;Lingua italiana;Lingua inglese\n" + lines("{n};{word};{english}"))

    def test_a_column_of_units_holds_topics(self):
        entries = [Entry(entry.word, entry.translations, topic="unit-1") for entry in CLEAN]
        for header in ("", "Argomento;Italiano;Inglese\n", "Unit;Italian;English\nUnit 1;;\n"):
            self.assert_all_give(entries, header + lines("Unit 1;{word};{english}"))
        self.assertEqual([entry.word for entry in read("Unit 1;cane;dog\n;gatto;cat")], ["cane", "gatto"])

    def test_levels_by_number_or_by_the_european_framework(self):
        entries = read("word,level\npane,A2\nremo,b1\nsole,C1\nluna,1\n")
        self.assertEqual([entry.level for entry in entries], ["easy", "medium", "hard", "easy"])

    def test_a_header_in_the_middle_loses_no_word(self):
        header = "word,translation\n"
        self.assert_all_give(
            CLEAN, ROWS.replace("rete", header + "rete"), header + ROWS.replace("rete", header + "rete")
        )

    def test_words_that_look_like_headings_are_kept(self):
        rows = ["parola,word", "parola", "italiano,Italian", "inglese,English", "tema,topic", "parola1,answer1"]
        for row in [
            *rows,
            "questione,matter,question,topic",
            "tedesco,German",
            "lezione,lesson",
            "lingua,language",
            "latino,Latin",
        ]:
            self.assertEqual(read(f"{row}\n{ROWS}")[0].word, row.split(",")[0])

    def test_levels_and_topics_in_either_language(self):
        self.assertEqual(
            read("Parola;Livello;Argomento\npane;Facile;Cibo\nremo;hard;Water sports\nsole;;\n"),
            [Entry("pane", (), "easy", "food"), Entry("remo", (), "hard", "water-sports"), Entry("sole")],
        )


class TitleTests(ListCase):
    def test_titles_are_not_words(self):
        titles = [
            "Animali\n\n",
            "Animali\n=======\n",
            "Animali:\n",
            "ANIMALI\n",
            "Lezione 3: il cibo\n",
            "Parole della settimana\n",
            "my vocabulary\n\n",
            "Compiti per le vacanze\nAutore: Rossi\nData,12/03/2025\n\n",
        ]
        self.assert_all_give(CLEAN, *(title + ROWS for title in [*titles, "Animali\n", "Animali\nPrima parte\n"]))
        self.assert_all_give(BARE, *(title + BARE_ROWS for title in titles))

    def test_section_headings_are_not_words(self):
        for heading in ("\nIn casa\n\n", "Unit 2\n", "Unità 2 - casa\n", "CASA\n", "Casa:\n", "-----\n"):
            self.assert_all_give(CLEAN, ROWS.replace("rete", heading + "rete"))
            self.assert_all_give(BARE, BARE_ROWS.replace("rete", heading + "rete"))

    def test_a_row_that_could_be_a_word_is_kept(self):
        for text in [
            "cane\n\n" + ROWS,
            "Natale,Christmas\n\n" + ROWS,
            "Natale\n" + BARE_ROWS,
            "Cane\n\nGatto\n\nTopo\n",
            "CANE\nGATTO\nTOPO\n",
            "Cane\nGatto\n\nTopo\nLupo\n",
            "Buon giorno\n\nBuona sera\n\nCiao\n",
            "Buon giorno\nBuona sera\n\nCane\nGatto\n",
            "Cane,dog\n\nGatto\nTopo\n",
            BARE_ROWS + "TV\n",
            "Cane\nGatto,cat\nTopo\nLupo\n",
            ROWS + "Natale\ncane,dog\n",
        ]:
            listed = [line.split(",")[0] for line in text.splitlines() if line]
            self.assertEqual([entry.word for entry in read(text)], listed)


class CellTests(ListCase):
    def test_a_phrase_keeps_its_comma(self):
        phrase = Entry("sì, grazie", ("yes, please",))
        self.assert_all_give([*CLEAN, phrase], ROWS + '"sì, grazie","yes, please"')
        self.assert_all_give([*CLEAN, phrase], lines("{word};{english}") + "sì, grazie;yes, please")

    def test_a_slash_inside_a_phrase_leaves_no_fragment(self):
        for cell, translations in {
            "to have/take a shower": ("to have a shower", "to take a shower"),
            "turn/switch on, light": ("turn on", "switch on", "light"),
            "to look after sb/sth": ("to look after", "to look after sb", "to look after sth"),
            "continue/go on": ("continue", "go on"),
            "to do/to make": ("to do", "to make"),
        }.items():
            self.assert_all_give([Entry("fare", translations)], f"fare;{cell}")
        self.assert_all_give([Entry("No grazie", ("No, thank you",))], "No grazie;No, thank you")

    def test_notes_in_brackets_need_not_be_typed(self):
        self.assertEqual(
            read("rete (f., pl. reti) = net (fishing, tennis), network [IT]\ncolore = colo(u)r\ndire = (to) say"),
            [
                Entry("rete (f., pl. reti)", ("net", "network")),
                Entry("colore", ("color", "colour")),
                Entry("dire", ("say",)),
            ],
        )

    def test_a_dash_or_question_mark_is_no_translation(self):
        self.assert_all_give(BARE, "città,-\nrete,?\nall'alba,\n")

    def test_a_repeated_word_gets_the_translations_of_both_rows(self):
        self.assert_all_give(CLEAN, "città,city\nrete,net\nall'alba,at dawn\nRete,network,net\n")

    def test_the_last_cell_may_end_with_a_line_break(self):
        self.assert_all_give(CLEAN, ROWS.replace("at dawn", '"at dawn\n"'))


class RefusalTests(ListCase):
    def test_the_row_and_the_cause_are_named(self):
        for text, message in [
            (ROWS + ",dog\n", "row 4: the word is missing"),
            ("# Mine\n\n" + ROWS + 'cane,"dog', "row 6: a quotation mark is never closed"),
            ('cane,"dog\n' + ROWS + 'topo,"mouse"\n', "row 1: a quotation mark is never closed"),
            ('cane,"dog\n' + ROWS * 5000, "row 1: a quotation mark is never closed"),
            (ROWS + '"cane\ngatto",dog\n', "row 4: the word has several lines"),
            (ROWS + "rete (f., pl. reti),net\n", "row 4: the bracket in 'rete (f.' is not closed"),
            (ROWS + "cane,#N/A\n", "row 4: '#N/A' cannot be part of a word"),
            (ROWS + "#REF!,dog\n", "row 4: '#REF!' cannot be part of a word: mend the formula"),
            (ROWS + "\x1b[32mcane,dog\n", r"row 4: '\x1b' cannot be part of a word"),
            ("{\\rtf1\\ansi\ncane,dog}\n", "row 1: '{' cannot be part of a word"),
            (ROWS + "x" * 101, "row 4: a word can have at most 100"),
            (ROWS + "cane," + "x" * 101, "row 4: a translation can have at most 100"),
            (ROWS + "x" * 200_000, "row 4: the row is too long"),
            ("word,level\ncane,Z9\n", "row 2: the level must be easy, medium or hard, not 'Z9'"),
            ("level,topic,translation\neasy,home,bed\n", "row 1: the header has no column called word"),
            ("Italiano,Inglese,,Italiano,Inglese\ncane,dog,,topo,mouse\n", "row 1: there are several columns of words"),
            ("1;cane\n2;gatto\n", "row 1: the first column holds numbers"),
        ]:
            self.assert_refused(text, message)

    def test_files_that_hold_no_list(self):
        for text in ("", "\n \n", "word,translation\n"):
            self.assert_refused(text, "the list has no words")
        self.assert_refused("PK\x03\x04\x00\x00", "not a workbook")
        self.assert_refused("GIF89a\x00\x00", "not a text file")

    def test_the_limits(self):
        longest = "".join(f"parola{number}\n" for number in range(MOST_WORDS))
        self.assert_refused(longest + "ancora\n", f"row {MOST_WORDS + 1}: a list can have at most 50,000 words")
        self.assert_refused("x" * (LARGEST_FILE + 1), "at most 5 MiB")

    @given(st.lists(st.sampled_from([*'\n\n\n,;\t"=:-()<>#1 aAè\u200b', "word", "English", "level", "<br>"])))
    def test_any_text_gives_playable_entries_or_a_message(self, pieces):
        try:
            entries = read("".join(pieces))
        except UnreadableList:
            return
        for entry in entries:
            self.assertTrue(entry.word and entry.word.isprintable(), entry)
            self.assertTrue(all(map(entry.accepts, entry.translations)), entry)
