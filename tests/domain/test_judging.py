import unicodedata

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from wq.domain.judging import answer_key
from wq.domain.words import Entry

ENTRY = Entry("prova", ("forty-two", "ice cream", "o'clock", "café", "to run", "Monday", "the day after"))


class JudgingTests(SynchronousTestCase):
    def test_form_makes_no_difference(self):
        for answer in [
            *("FORTY-TWO", "forty two", " forty  -  two ", "forty\u2011two", "forty–two", "forty\u00a0two"),
            *("ice-cream", "an ice cream", "The ice cream!", "ice cream...", "ice cream…", '"ice cream"'),
            *("o’clock", "o`clock", "o´clock", "oʼclock", unicodedata.normalize("NFD", "CAFÉ"), "a café ?"),
            *("run", "To Run.", "ｒｕｎ", "\ufeffrun\u200b", "monday", "day after"),
        ]:
            self.assertTrue(ENTRY.accepts(answer), answer)

    def test_a_misspelling_or_anything_more_is_wrong(self):
        for answer in ["fourty-two", "icecream", "ice", "oclock", "runs", "torun", "run, walk", "", "the", "to ", "?"]:
            self.assertFalse(ENTRY.accepts(answer), answer)

    def test_an_article_alone_can_be_the_answer(self):
        self.assertTrue(Entry("verso", ("to",)).accepts("To."))
        self.assertFalse(Entry("verso", ("to",)).accepts("the"))

    def test_punctuation_alone_is_never_right(self):
        self.assertFalse(Entry("boh", ("?",)).accepts(""))

    @given(st.text())
    def test_a_listed_translation_is_accepted_as_listed(self, text):
        self.assertEqual(Entry("prova", (text,)).accepts(text), bool(answer_key(text)))

    @given(st.text("abcèéñ' -", min_size=1), st.sampled_from(["NFC", "NFD"]), st.sampled_from(["", ".", " !", "?"]))
    def test_case_form_and_closing_marks_keep_the_key(self, text, form, closing):
        typed = unicodedata.normalize(form, f"  {text.upper()}{closing}")
        self.assertEqual(answer_key(typed), answer_key(text))
