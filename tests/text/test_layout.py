import unicodedata

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from wq.text.layout import printable, table


class Layout(SynchronousTestCase):
    def test_text_is_aligned_left_and_numbers_right(self):
        lines = table(["Nick", "Score"], [("anna", 7), ("bartolomeo", -12)])
        self.assertEqual(lines, ["Nick        Score", "----------  -----", "anna            7", "bartolomeo    -12"])

    def test_columns_follow_the_width_on_screen(self):
        lines = table(["A", "B"], [("太郎", "x"), ("e\N{COMBINING GRAVE ACCENT}", "x")])
        self.assertEqual(lines[2:], ["太郎  x", "e\N{COMBINING GRAVE ACCENT}     x"])

    def test_a_table_without_rows_has_its_heading(self):
        self.assertEqual(table(["Nick"], []), ["Nick", "----"])

    @given(st.text(st.characters(categories=["C", "Z", "L"])))
    def test_nothing_printable_can_act_on_a_terminal(self, text):
        categories = {unicodedata.category(character) for character in printable(text)}
        self.assertFalse(categories & {"Cc", "Cf", "Cs", "Zl", "Zp"})

    def test_ordinary_text_is_left_alone(self):
        self.assertEqual(printable("l'università 太郎"), "l'università 太郎")
