import unicodedata

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from wq.domain.nicks import checked_nick, nick_key
from wq.domain.refusal import Refusal


class NickTests(SynchronousTestCase):
    def test_allowed(self):
        for nick in ["al", "U1", "Niccolò", "anna.r_3-b", "x" * 24, "Иван", "Ελένη", "さくら山", "अनिल", "007"]:
            self.assertEqual(checked_nick(nick), nick)

    def test_a_script_includes_its_own_marks_and_digits(self):
        for nick in ["علي٣", "سارا۲", "שָׁלוֹם", "น้อย", "ọ̀rẹ́", "Ива́н"]:
            self.assertEqual(checked_nick(nick), unicodedata.normalize("NFC", nick))

    def test_a_mark_from_another_script_cannot_make_a_lookalike(self):
        for nick in ["anna\u2d7f", "anna\U00016fe4", "anna\u0e3a", "anna\u0902"]:
            self.assertEqual(self.assertRaises(Refusal, checked_nick, nick).key, "error.bad_nick_scripts", ascii(nick))

    def test_the_length_is_that_of_the_nick_as_stored(self):
        self.assertEqual(self.assertRaises(Refusal, checked_nick, "ｶﾞ").key, "error.bad_nick_length")

    def test_stored_composed(self):
        self.assertEqual(checked_nick(unicodedata.normalize("NFD", "è" * 24)), "è" * 24)

    def test_refused(self):
        for nick in [
            *("", "a", "x" * 25, "bot", "BOT", "ｂｏｔ", "an na", "=1+1", "-ab", "<b>", "a,b", "😀😀"),
            *("\u0430nna", "an\u200bna", "an\u200dna", "anna\u3164", "anna\ufe0f", "an\x1bna", "anna\n", "\u202eanna"),
        ]:
            self.assertEqual(self.assertRaises(Refusal, checked_nick, nick).code, "bad_nick", nick)

    def test_same_regardless_of_case_and_form(self):
        self.assertEqual({nick_key(nick) for nick in ["Niccolò", "NICCOLÒ", "niccolo\u0300", "ｎiccolò"]}, {"niccolò"})
        self.assertNotEqual(nick_key("niccolo"), nick_key("niccolò"))

    @given(st.text(max_size=30) | st.text(st.characters(categories=["L", "M", "Nd"]), max_size=4))
    def test_what_is_registered_is_visible_and_found_as_typed(self, typed):
        try:
            nick = checked_nick(typed)
        except Refusal as refusal:
            self.assertEqual(refusal.code, "bad_nick")
        else:
            self.assertTrue(nick.isprintable() and nick.split() == [nick])
            self.assertEqual(nick_key(nick), nick_key(typed))
