import json

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.school.school import ClassCase
from wq.domain.nicks import checked_nick
from wq.domain.refusal import Refusal
from wq.domain.school.desk import MOST_CLASSES, MOST_PUPILS
from wq.domain.school.pupils import names_in, nicks_for
from wq.services import accounts


class Classes(ClassCase):
    def roll(self, field="nick"):
        return [pupil[field] for pupil in self.prof.ok("class", classroom="3a")["pupils"]]

    def test_a_code_joins_however_it_is_typed_and_only_once(self):
        carla, code = self.world.player("carla"), self.prof.code
        for typed in (code, f" {code[:4].lower()}-{code[4:]} "):
            self.assertEqual(carla.ok("join_class", code=typed), {"name": "3A"})
        self.assertEqual((self.roll(), self.roll("created")), (["anna", "bob", "carla"], [True, True, False]))

    def test_a_full_class_makes_no_account_for_its_code(self):
        self.patch(accounts, "MOST_PUPILS", len(self.roll()))
        peer = self.world.json()
        self.assertEqual(peer.error("register", nick="carla", password="x", code=self.prof.code), "limit_reached")
        self.assertEqual(peer.error("login", nick="carla", password="x"), "bad_credentials")

    def test_the_link_carries_the_code(self):
        self.assertEqual(self.prof.ok("class", classroom="3A")["link"], f"http://wq.test/#class={self.prof.code}")

    def test_other_codes_join_nothing(self):
        for code in ("", "!!", "../lock", self.prof.code[:-1], "3A"):
            self.assertEqual(self.anna.error("join_class", code=code), "bad_code")
        self.assertEqual(self.prof.error("join_class", code=self.prof.code), "bad_request")

    def test_a_new_code_ends_the_old_one_and_keeps_the_pupils(self):
        carla, code = self.world.player("carla"), self.prof.ok("new_code", classroom="3A")["code"]
        self.assertEqual(carla.error("join_class", code=self.prof.code), "bad_code")
        carla.ok("join_class", code=code)
        self.assertEqual(self.roll(), ["anna", "bob", "carla"])

    def test_names_are_one_word_and_unique_for_a_teacher(self):
        self.assertEqual(self.prof.ok("create_class", classroom=" 2ª  B ")["name"], "2ª-B")
        self.assertEqual(self.prof.error("create_class", classroom="3a"), "name_taken")
        for name in ("", "a/b", "-x", "x" * 41, "a\x1bb", "=1+1"):
            self.assertEqual(self.prof.error("create_class", classroom=name), "bad_name")

    def test_a_teacher_has_only_so_many_classes(self):
        for number in range(MOST_CLASSES - 1):
            self.prof.ok("create_class", classroom=f"c{number}")
        self.assertEqual(self.prof.error("create_class", classroom="more"), "limit_reached")

    def test_a_removed_pupil_can_come_back_only_with_a_new_code(self):
        self.prof.ok("extra_time", classroom="3A", nick="anna", percent=50)
        self.prof.ok("remove_pupil", classroom="3A", nick="ANNA")
        self.assertEqual((self.roll(), self.anna.ok("classes")["classes"]), (["bob"], []))
        self.assertEqual(self.anna.error("join_class", code=self.prof.code), "bad_code")
        self.anna.ok("join_class", code=self.prof.ok("new_code", classroom="3A")["code"])
        self.assertEqual(self.roll("extra_time"), [0, 0])

    def test_removal_ends_the_friendships_that_only_the_class_allowed(self):
        carla, dino = self.world.friends("carla", "dino")
        carla.ok("join_class", code=self.prof.code)
        carla.ok("add_friend", nick="anna")
        self.prof.ok("remove_pupil", classroom="3A", nick="carla")
        self.assertEqual([friend["nick"] for friend in carla.ok("friends")["friends"]], [dino.nick])
        self.assertEqual(self.anna.event("friend_removed")["nick"], "carla")
        self.assertEqual(carla.error("challenge", nick="anna"), "not_friends")

    def test_only_a_member_can_be_removed_or_given_time(self):
        self.world.player("carla")
        for nick in ("carla", "nobody", "prof"):
            self.assertEqual(self.prof.error("remove_pupil", classroom="3A", nick=nick), "unknown_user")
            self.assertEqual(self.prof.error("extra_time", classroom="3A", nick=nick, percent=5), "unknown_user")
        for percent in (-1, 201):
            self.assertEqual(self.prof.error("extra_time", classroom="3A", nick="bob", percent=percent), "bad_request")

    def test_a_deleted_class_leaves_its_accounts_and_nothing_else(self):
        self.play({})
        self.prof.ok("delete_class", classroom="3A")
        self.assertEqual(self.anna.ok("classes")["classes"], [])
        self.assertEqual(self.anna.error("join_class", code=self.prof.code), "bad_code")
        self.prof.ok("reset_password", nick="anna")
        self.world.wait()
        self.assertEqual(self.prof.ok("create_class", classroom="3A")["pupils"], [])
        self.assertEqual(self.prof.error("results", classroom="3A"), "no_round")

    def test_a_former_teacher_s_code_lets_nobody_in(self):
        self.world.appoint("prof", revoke=True)
        self.assertEqual(self.world.player("carla").error("join_class", code=self.prof.code), "bad_code")
        self.assertEqual(self.prof.error("class", classroom="3A"), "not_teacher")

    def test_classmates_challenge_each_other_without_being_friends_unless_one_blocks(self):
        self.anna.ok("challenge", nick="bob")
        self.bob.ok("block", nick="anna")
        self.assertEqual(self.anna.error("challenge", nick="bob"), "not_friends")

    def test_a_class_survives_a_restart(self):
        self.prof.ok("extra_time", classroom="3A", nick="bob", percent=30)
        self.play({})
        results = self.results()
        self.world.restart()
        self.world.player("carla").ok("join_class", code=self.prof.code)
        self.prof = self.prof.resumed()
        self.assertEqual((self.roll("extra_time"), self.roll("online")), ([0, 30, 0], [False, False, True]))
        self.assertEqual(self.results(), results)


class CreatedAccounts(ClassCase):
    def create(self, names):
        slips = self.prof.ok("create_pupils", classroom="3A", names=names)
        return [each["nick"] for each in slips["accounts"]], [each["name"] for each in slips["skipped"]]

    def test_a_pasted_column_gives_an_account_a_line(self):
        names = "1. Niccolò D'Angelo\r\n\r\nRossi, Maria\nRossi\tMaria\n???\nBot\n李明\n"
        self.assertEqual(
            self.create(names), (["niccolo.dangelo", "rossi.maria", "rossi.maria2", "李明"], ["???", "Bot"])
        )

    def test_a_nick_that_is_taken_elsewhere_gets_a_number(self):
        self.world.player("Carla")
        self.assertEqual(self.create("Carla; Dino"), (["carla2", "dino"], []))

    def test_a_list_pasted_again_adds_only_the_newcomers(self):
        self.assertEqual(self.create("Anna, Bob, Anna, Carla"), (["anna2", "carla"], ["Anna", "Bob"]))

    def test_no_names_or_too_many_create_nothing(self):
        self.assertEqual(self.prof.error("create_pupils", classroom="3A", names=" , "), "bad_request")
        self.assertEqual(self.prof.error("create_pupils", classroom="3A", names="ab," * MOST_PUPILS), "limit_reached")
        self.assertEqual(len(self.prof.ok("class", classroom="3A")["pupils"]), 2)

    def test_passwords_are_easy_to_copy_and_not_kept(self):
        self.assertRegex(self.anna.password, r"^[a-z]{4}-[a-z]{4}-\d\d$")
        self.assertNotEqual(self.anna.password, self.bob.password)
        stored = b"".join(path.read_bytes() for path in self.world.folder.rglob("*.json*"))
        self.assertIn(b"anna", stored)
        self.assertNotIn(self.anna.password.encode(), stored)

    def test_a_reset_throws_out_whoever_knew_the_old_password(self):
        [slip] = self.prof.ok("reset_password", nick="ANNA")["accounts"]
        self.assertEqual((self.anna.event("closing")["code"], self.anna.is_closed), ("password_reset", True))
        peer = self.world.json()
        self.assertEqual(peer.error("resume", token=self.anna.token), "bad_token")
        self.assertEqual(peer.error("login", nick="anna", password=self.anna.password), "bad_credentials")
        peer.log_in("anna", slip["password"])

    def test_no_other_account_can_be_reset(self):
        self.world.player("carla").ok("join_class", code=self.prof.code)
        [dino] = self.world.pupils(self.world.teacher("other"), "Dino")
        dino.ok("join_class", code=self.prof.code)
        self.world.appoint("bob")
        for nick in ("carla", "dino", "other", "prof", "bob", "nobody"):
            self.assertEqual(self.prof.error("reset_password", nick=nick), "not_your_pupil")


class Names(SynchronousTestCase):
    def test_a_line_break_keeps_commas_from_separating(self):
        self.assertEqual(names_in("Rossi, Maria\n"), ["Rossi, Maria"])
        self.assertEqual(names_in("Rossi, Maria"), ["Rossi", "Maria"])
        register = "Cognome\tNome\tData di nascita\nNeri\tPaolo\t12/03/2013\nRe;Ugo;ugo@school.example\n"
        self.assertEqual(names_in(register), ["Neri Paolo", "Re;Ugo"])

    @given(st.text(max_size=40))
    def test_any_name_gives_valid_nicks_or_a_refusal(self, name):
        nicks = nicks_for(name)
        try:
            first = next(nicks)
        except Refusal as refusal:
            self.assertEqual(refusal.code, "bad_nick")
        else:
            for nick in (first, next(nicks)):
                self.assertEqual(checked_nick(nick), nick)


class RegistrationByCode(ClassCase):
    def setUp(self):
        self.open_school(registration="code")

    def test_json_needs_a_current_code_and_joins_its_class(self):
        peer, account = self.world.json(), {"nick": "carla", "password": "secret"}
        self.assertEqual(peer.error("register", **account), "code_required")
        self.assertEqual(peer.error("register", **account, code="ABCDEFGH"), "bad_code")
        self.assertEqual(peer.error("login", **account), "bad_credentials")
        peer.ok("register", **account, code=self.prof.code)
        peer.log_in("carla")
        self.assertEqual([each["name"] for each in peer.ok("classes")["classes"]], ["3A"])

    def test_text_takes_the_code_before_or_after_the_password_or_with_none(self):
        code = f"code={self.prof.code}"
        self.assertIn("[PASSWORD] [code=CODE]", self.world.text().say("help register"))
        self.assertIn("register NICK code=CODE", self.world.text().say("register carla two words"))
        for nick, lines in {
            "carla": [f"two words {code}"],
            "dino": [f"{code} two words"],
            "eva": [code, "two words"],
        }.items():
            text = self.world.text()
            text.say(f"register {nick} " + "\r\n".join(lines))
            self.assertIn("Hello", text.say(f"login {nick} two words"))
            self.assertEqual(json.loads(text.say("classes json"))["classes"][0]["name"], "3A")

    def test_a_closed_server_takes_no_code_but_teachers_still_create_accounts(self):
        self.open_school(registration="closed")
        refusal = self.world.json().error("register", nick="carla", password="secret", code=self.prof.code)
        self.assertEqual((refusal, self.anna.nick), ("registration_closed", "anna"))


class TypingRooms(ClassCase):
    def test_a_teacher_s_pupils_and_strangers_neither_see_nor_enter_each_other_s_rooms(self):
        stranger = self.world.player("zoe")
        for host, other in [(self.anna, stranger), (stranger, self.anna)]:
            room = host.ok("typing", mode="coop")["room"]
            self.assertEqual((other.ok("rooms")["rooms"], other.error("typing", room=room)), ([], "no_room"))
            host.ok("leave")
        self.bob.ok("typing", room=self.anna.ok("typing", mode="coop")["room"])

    def test_a_class_s_list_cannot_be_chosen_with_a_stranger_in_the_room(self):
        self.world.upload(self.prof, "unit", b"gatto,cat")
        carla, stranger = self.world.player("carla"), self.world.player("zoe")
        carla.ok("join_class", code=self.prof.code)
        stranger.ok("typing", room=carla.ok("typing", mode="coop")["room"])
        self.assertEqual(carla.error("setup", list="unit"), "not_classmates")
        stranger.ok("leave")
        carla.ok("setup", list="unit")
