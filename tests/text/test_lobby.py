import json

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World
from wq.domain.vocabulary import TABLE


def typist(world, nick):
    peer = world.text()
    assert f"Hello, {nick}" in peer.say(f"register {nick} secret\nlogin {nick} secret")
    return peer


def cells(screen):
    return [line.split() for line in screen.splitlines()]


class Help(SynchronousTestCase):
    def setUp(self):
        self.peer = World(self).text()

    def test_the_menu_lists_every_command_and_fits_a_terminal_in_both_languages(self):
        for language in ("en", "it"):
            self.peer.say(f"lang {language}")
            menu = self.peer.say("help")
            self.assertLessEqual(
                {row.name for row in TABLE if row.listed and row.group != "teaching"}, {line[0] for line in cells(menu)}
            )
            self.assertLess(max(map(len, menu.splitlines())), 80)

    def test_each_command_is_explained_under_any_of_its_names(self):
        for row in TABLE:
            explained = self.peer.say(f"help {row.name}")
            self.assertEqual(explained.split()[0], row.name)
            for name in (*row.aliases, f"/{row.name.upper()}"):
                self.assertEqual(self.peer.say(f"help {name}"), explained)

    def test_help_on_a_command_gives_its_choices_and_aliases(self):
        self.assertRegex(self.peer.say("help challenge"), r"(?s)NICK \[LEVEL\].*easy, medium, hard.*sfida")

    def test_a_near_miss_gets_a_suggestion_and_nonsense_none(self):
        for line in ("chalenge bob", "/CHALENGE", "help chalenge"):
            self.assertIn('Did you mean "challenge"?', self.peer.say(line))
        self.assertEqual(self.peer.say("xyzzy"), 'There is no command "xyzzy": see help.\n')

    def test_the_language_belongs_to_the_connection(self):
        world = World(self)
        italian, english = world.text(), world.text()
        self.assertIn("italiano", italian.say("lang it"))
        self.assertNotEqual(italian.say("score"), english.say("score"))
        italian.say("lang")
        self.assertEqual(italian.say("score"), "Log in first.\n")

    def test_a_typing_slip_can_be_erased(self):
        self.assertEqual(self.peer.say("pu\bing"), "pong\n")


class Lobby(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.anna = typist(self.world, "anna")
        self.bob, self.carla = self.world.friends("bob", "carla")
        self.anna.say("add_friend bob\nadd_friend carla")

    def test_friends_is_a_table_or_json(self):
        self.carla.drop()
        self.assertEqual(self.anna.screen(), "carla went offline.\n")
        self.assertEqual(cells(self.anna.say("friends"))[2:], [["bob", "online"], ["carla", "offline"]])
        friends = json.loads(self.anna.say("lista_amici JSON"))["friends"]
        self.assertEqual([(each["nick"], each["online"]) for each in friends], [("bob", True), ("carla", False)])

    def test_ranking_is_a_table_or_json(self):
        self.world.duel(self.bob, self.carla)
        self.bob.answer(True, True, True)
        self.carla.answer(False, False, False)
        heading, _, *rows = cells(self.anna.say("ranking"))
        self.assertEqual(heading, ["Rank", "Nick", "Score"])
        self.assertEqual(rows, [["1", "bob", "9"], ["2", "anna", "0"], ["3", "carla", "-3"]])
        self.assertEqual(
            json.loads(self.anna.say("ranking json"))["ranking"][0], {"rank": 1, "nick": "bob", "score": 9}
        )

    def test_empty_lists_say_so(self):
        loner = typist(self.world, "dario")
        self.assertIn("add_friend NICK", loner.say("friends"))
        self.assertIn("not played", loner.say("history"))

    def test_a_challenge_is_shown_once_with_how_to_answer_it(self):
        self.bob.ok("challenge", nick="anna")
        self.assertEqual(self.anna.screen(), "bob challenges you! Within 20 s: /accept bob, or /decline bob\n")
        self.world.clock.advance(20)
        self.assertEqual(self.anna.screen(), "The challenge with bob expired.\n")

    def test_every_command_has_something_to_say_in_both_languages(self):
        for language in ("en", "it"):
            for row in TABLE:
                world = World(self)
                anna, bob = typist(world, "anna"), world.player("bob")
                anna.say(f"lang {language}\nadd_friend bob\nchallenge bob")
                bob.ok("challenge", nick="anna")
                anna.screen()
                arguments = ["secret" if each.secret else "bob" for each in row.arguments if each.required]
                screen = anna.say(" ".join([row.name, *arguments]))
                self.assertRegex(screen, r'"nick": "anna"' if row.name == "export" else r"\A[^{}]+\n\Z")

    @given(
        st.sampled_from(["", "help ", "add_friend ", "challenge ", "challenge bob ", "block "]),
        st.text("x\x1b[\a\t\r\x01\x85\x9b\u2028\u202e", min_size=1),
    )
    def test_control_characters_are_never_echoed(self, start, text):
        screen = self.anna.say(f"{start}x{text}x")
        self.assertTrue(screen.replace("\n", "").isprintable(), screen)
        self.assertLessEqual(screen.count("\n"), 1)
