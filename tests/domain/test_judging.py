import unicodedata

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from wq.domain.judging import answer_key, typed_forms
from wq.domain.words import Entry, WordList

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


def asked_in_reverse(*entries):
    return WordList(entries).reversed(entries[0])


class ReverseTests(SynchronousTestCase):
    def assert_judged(self, word, right, wrong):
        entry = asked_in_reverse(Entry(word, ("meaning",)))
        self.assertEqual([answer for answer in [*right, *wrong] if entry.accepts(answer)], right)

    def test_every_word_with_the_meaning_counts(self):
        entry = asked_in_reverse(
            Entry("macchina", ("car", "machine")),
            Entry("auto", ("a Car",)),
            Entry("vagone", ("carriage", "car")),
            Entry("congegno", ("machine",)),
        )
        self.assertEqual((entry.word, entry.translations), ("car", ("macchina", "auto", "vagone")))

    def test_articles_are_optional_on_either_side(self):
        for word in ("acqua", "l'acqua"):
            self.assert_judged(word, ["acqua", "L’acqua", "l' acqua", "un'acqua"], ["lacqua", "l'", "the acqua"])
        self.assert_judged("lo zaino", ["zaino", "uno zaino", "'zaino'", "«lo zaino»"], ["lo", "zaino'"])
        self.assert_judged("lana", ["lana", "la lana"], ["na", "la na"])
        self.assert_judged("uno", ["uno"], ["un", ""])

    def test_accents_count_and_an_apostrophe_stands_for_one(self):
        for word in ("città", "citta'"):
            right = ["città", "citta'", "CITTA’", "la citta`", "citta'!", "citta\u0300", "‘città’"]
            self.assert_judged(word, right, ["citta", "cìttà", "citt'", "citte'"])
        self.assert_judged("perché", ["perché", "perche'"], ["perchè", "perche"])
        self.assert_judged("è già qui", ["e' gia' qui", "e' già qui"], ["e gia' qui", "è già"])
        self.assert_judged("papa", ["papa"], ["papà", "papa'"])
        self.assert_judged("un po'", ["un po'", "po’"], ["un pò", "un po"])

    def test_notes_and_alternatives_in_a_listed_word_need_not_be_typed(self):
        self.assert_judged("rete (f., pl. reti)", ["rete", "la rete"], ["f", "reti"])
        self.assert_judged("amico/a", ["amico", "amica", "amico/a"], ["a"])
        self.assert_judged("il/la cantante", ["cantante", "il cantante"], ["il", "la"])
        self.assert_judged("auto / macchina", ["auto", "macchina"], ["auto macchina"])


class ListedFormsTests(SynchronousTestCase):
    def test_endings_and_synonyms_give_whole_words(self):
        for listed, forms in {
            "auto, macchina": ["auto", "macchina"],
            "professore/ssa": ["professore", "professoressa"],
            "studente/-essa": ["studente", "studentessa"],
            "attore/trice": ["attore", "attrice"],
            "stanco(a)": ["stanco", "stanca"],
            "alto, -a": ["alto", "alta"],
            "amica/che": ["amica", "amiche"],
            "rete (f)": ["rete"],
            "sì, grazie": ["sì, grazie"],
        }.items():
            self.assertEqual(typed_forms(listed, "it"), forms)
