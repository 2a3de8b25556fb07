from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from wq.domain import commands
from wq.domain.commands import Answer, Challenge, History, Lang, Login
from wq.domain.practice.messages import Practice
from wq.domain.refusal import Refusal
from wq.domain.vocabulary import BY_NAME
from wq.text.parsing import as_edited, parse


def command(line):
    return parse(line).command()


class Parsing(SynchronousTestCase):
    def test_names_are_case_blind_and_may_have_a_slash_while_arguments_keep_their_case(self):
        for line in ("login Anna Secret", "LOGIN Anna Secret", "/Login Anna Secret", "  login \t Anna  Secret "):
            self.assertEqual(command(line), Login("Anna", "Secret"))

    def test_the_specification_s_names_are_aliases(self):
        expected = {
            "registra_utente anna x": commands.Register("anna", "x"),
            "aggiungi_amico bob": commands.AddFriend("bob"),
            "lista_amici": commands.Friends(),
            "sfida bob": Challenge("bob"),
            "mostra_punteggio": commands.Score(),
            "mostra_classifica": commands.Ranking(),
        }
        self.assertEqual({line: command(line) for line in expected}, expected)

    def test_a_slash_alone_asks_for_help(self):
        self.assertEqual(command("/"), commands.Help())

    def test_a_password_or_an_answer_takes_the_rest_of_the_line(self):
        self.assertEqual(command("login anna two  words=json"), Login("anna", "two  words=json"))
        self.assertEqual(command("answer route 66"), Answer("route 66"))

    def test_a_password_that_is_left_off_is_missing(self):
        self.assertEqual(parse("login anna").missing().name, "password")

    def test_optional_arguments_go_in_any_order_or_by_name(self):
        for rest in ("easy food", "food EASY", "facile food", "topic=food level=easy"):
            self.assertEqual(command(f"challenge bob {rest}"), Challenge("bob", "easy", topic="food"))

    def test_a_strength_a_list_and_the_direction_go_anywhere_too(self):
        for rest in (
            "hard weak food Unit1 reverse",
            "INVERSO debole food difficile Unit1",
            "LIST=Unit1 reverse=true food strength=weak hard",
        ):
            self.assertEqual(command(f"challenge bot {rest}"), Challenge("bot", "hard", "weak", "food", "Unit1", True))
        self.assertEqual(command("esercitati inverso"), Practice(reverse=True))
        self.assertEqual(command("quick list=reverse"), commands.Quick(list="reverse"))
        self.assertEqual(command("challenge reverse"), Challenge("reverse"))

    def test_a_named_argument_that_does_not_fit_is_misuse(self):
        for rest in ("level=steep", "list=", "colour=red", "reverse=maybe", "list=a list=b", "food unit1 more"):
            self.assertIn("[LIST] [reverse]", self.assertRaises(Refusal, parse, f"practice {rest}").details["usage"])

    def test_a_join_code_is_no_part_of_the_password(self):
        self.assertEqual(command("register anna two words code=AB12"), commands.Register("anna", "two words", "AB12"))

    def test_numbers_and_languages_are_converted(self):
        self.assertEqual(command("history 3"), History(3))
        for name in ("it", "IT", "italian", "Italiano"):
            self.assertEqual(command(f"lang {name}"), Lang("it"))

    def test_a_nick_stays_text_whatever_it_looks_like(self):
        for nick in ("null", "007", "json", "facile"):
            self.assertEqual(command(f"challenge {nick}"), Challenge(nick))
            self.assertEqual(command(f"accept {nick}"), commands.Accept(nick))

    def test_misuse_shows_the_usage(self):
        for line in ("login", "add_friend", "add_friend anna bob", "history many", "lang fr", "score json"):
            refusal = self.assertRaises(Refusal, parse, line)
            self.assertEqual(refusal.code, "bad_request")
            self.assertEqual(refusal.details["usage"].split()[0], line.split()[0])

    @given(st.sampled_from(sorted(BY_NAME)), st.lists(st.text() | st.sampled_from(["json", "=", "1e999", "null"])))
    def test_any_line_is_its_command_or_a_refusal(self, name, words):
        try:
            self.assertIs(parse(" ".join([name, *words])).row, BY_NAME[name])
        except Refusal as refusal:
            self.assertEqual(refusal.code, "bad_request")

    def test_backspace_and_delete_erase_a_character(self):
        self.assertEqual(as_edited("\bpoè\b\x7fing"), "ping")
