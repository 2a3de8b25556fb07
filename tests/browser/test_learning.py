"""Playing without a friend, practice, a pupil's class, and a player's own data."""

import json
import subprocess
import sys
from http.client import HTTPConnection

from tests.browser.case import PHONE, BrowserCase, follow, press, submit_credentials
from tests.browser.peers import PASSWORD

FRENCH = {"gatto": "chat", "cane": "chien", "pane": "pain"}


class LearningCase(BrowserCase):
    def admin(self, *action):
        folder = self.server.printed(r"Data: +(.+)")
        command = [sys.executable, "-m", "wq", "admin", *action, "--data-dir", folder]
        subprocess.run(command, check=True, capture_output=True)


class PlayerTests(LearningCase):
    def test_a_newcomer_plays_the_bot_or_whoever_is_waiting(self):
        self.serve()
        page, bob = self.player("anna", **PHONE), self.tcp_player("bob")
        self.expect(page.get_by_role("button", name="Play the bot")).to_be_in_viewport()
        press(page, "Quick match")
        press(page, "Cancel")
        self.expect(page.locator(".offer")).to_have_count(0)
        self.assertGreater(bob.ok("quick")["seconds"], 0)
        press(page, "Quick match")
        self.answer(page, 1, 2, 3)
        bob.ok("leave")
        self.see_heading(page, "You won!")
        self.expect(page.locator(".notice")).to_have_count(0)

        follow(page, "Home")
        page.get_by_role("radio", name="Weak").check()
        page.get_by_label("Direction").select_option("English → Italian")
        press(page, "Play the bot")
        self.see(page, "In Italian")
        self.english = {english: italian for italian, english in self.english.items()}
        self.answer(page, 1)
        self.expect(page.locator(".feedback")).to_contain_text("Right")
        self.expect(page.locator(".side .who b")).to_have_text(["anna", "bot"])

    def test_practice_survives_a_reload_and_feeds_the_plots_and_the_history(self):
        self.serve()
        page = self.player("anna")
        press(page, "Practise")
        missed = self.duel_word(page, 1)
        self.expect(page.get_by_role("timer")).to_have_count(0)
        self.answer(page, 1, text="banana")
        word = self.duel_word(page, 2)
        page.reload()
        self.assertEqual(self.duel_word(page, 2), word)
        self.answer(page, 2, 3)
        self.see_heading(page, "2 of 3 right")
        self.see(page, "banana")
        press(page, "Practise more")
        press(page, "Stop here")
        for name in ("Words learned: 2 of 3", "67%"):
            self.expect(page.get_by_role("img", name=name)).to_be_visible()
        self.expect(page.get_by_role("row", name=missed)).to_contain_text("1 of 1")
        follow(page, "History")
        press(page, "Review")
        self.expect(page.get_by_role("row", name=missed)).to_contain_text("Wrong")

    def test_a_player_downloads_every_page_of_their_data_and_deletes_the_account(self):
        self.serve(commands_per_second=0)
        anna = self.tcp_player("anna")
        for _ in range(201):
            anna.ok("dungeon")
            anna.ok("flee")
        anna.ok("logout")
        page = self.visit()
        self.enter(page, "anna", "Log in")
        follow(page, "Account")
        with page.expect_download() as download:
            press(page, "Download my data")
        data = json.loads(download.value.path().read_text())
        self.assertEqual((data["nick"], len(data["games"])), ("anna", 201))
        for password, outcome in (("guess", "Wrong nick or password"), (PASSWORD, "being deleted")):
            page.get_by_label("Your password").fill(password)
            press(page, "Delete my account")
            press(page, "Delete for good")
            self.see(page, outcome)
        submit_credentials(page, "anna", "Log in")
        self.expect(page.locator(".error")).to_have_text("Wrong nick or password.")

    def test_the_server_says_why_it_closes_except_for_an_idle_welcome_screen(self):
        self.serve(login_seconds=2)
        page = self.visit()
        page.get_by_label("Nick").fill("anna")
        with page.expect_websocket() as renewed:
            page.evaluate("""() => new MutationObserver(() => (window.wasShown ||= connection.textContent))
                .observe(connection, { childList: true })""")
        renewed.value.wait_for_event("framereceived")
        self.assertFalse(page.evaluate("window.wasShown"))
        self.expect(page.get_by_label("Nick")).to_have_value("anna")

        self.server.kill()
        self.serve(drain_seconds=60)
        page = self.player("anna")
        self.admin("kick", "anna")
        self.see(page, "The operator has logged you out.")
        self.enter(page, "anna", "Log in")
        press(page, "Play the bot")
        self.duel_word(page, 1)
        self.server.process.terminate()
        self.see(page, "The server stops when the running duels are over.")


class PupilTests(LearningCase):
    def open_class(self, **settings):
        """A teacher on TCP, with class 3B and an Italian to French list."""
        self.serve(**settings)
        self.teacher = teacher = self.tcp_player("prof")
        self.admin("teacher", "prof")
        teacher.ok("logout")
        token = teacher.ok("login", nick="prof", password=PASSWORD)["token"]
        self.code = teacher.ok("create_class", classroom="3B")["code"]
        http = HTTPConnection("127.0.0.1", self.http_port)
        self.addCleanup(http.close)
        words = "word,translation,topic\n" + "".join(f"{word},{french},unit1\n" for word, french in FRENCH.items())
        http.request("POST", "/lists?name=Francese&to=fr", words, {"Authorization": f"Bearer {token}"})
        self.assertEqual(http.getresponse().status, 200)

    def classmate(self, nick):
        pupil = self.tcp_player(nick)
        pupil.ok("join_class", code=self.code)
        return pupil

    def test_a_link_joins_the_class_whose_list_serves_duels_and_typing(self):
        self.open_class()
        bob, page = self.classmate("bob"), self.player("anna")
        page.goto(f"{self.url}#class={self.code}")
        press(page, "Join")
        page.get_by_label("Word list").select_option("Francese")
        page.get_by_label("Topic").select_option("Unit1")
        page.get_by_label("Direction").select_option("French → Italian")
        press(page, "Challenge bob")
        challenge = bob.event("challenged")
        self.assertEqual([challenge[name] for name in ("list", "topic", "reverse")], ["prof/Francese", "unit1", True])
        bob.ok("decline")
        bob.ok("challenge", nick="anna", list="Francese", reverse=True)
        self.see(page, "bob challenges you! Francese, In reverse")
        press(page, "Decline")
        follow(page, "Play")
        press(page, "Play solo")
        self.see_heading(page, "Solo")
        page.get_by_label("Word list").select_option("Francese")
        press(page, "Start")
        self.assertIn(page.locator(".runner .word > :first-child").first.text_content(), FRENCH)

    def test_sign_up_takes_the_code_from_a_link_or_asks_for_it(self):
        self.open_class()
        self.server.stop()
        self.start(self.server.printed(r"Data: +(.+)"), registration="code")
        anna = self.player("anna", f"{self.url}#class={self.code}")
        self.see(anna, "Teacher: prof")
        self.expect(anna.locator(".offer")).to_have_count(0)
        bob = self.visit()
        submit_credentials(bob, "bob", "Sign up")
        self.see(bob, "you need your class's code")
        bob.keyboard.type(f"{self.code}\n")
        self.see_heading(bob, "Ciao, bob!")
        self.expect(anna.get_by_role("button", name="Challenge bob")).to_be_visible()

    def test_a_round_interrupts_a_game_holds_answers_back_and_waits_for_extra_time(self):
        self.open_class()
        bob, page = self.classmate("bob"), self.player("anna")
        follow(page, "My class")
        page.get_by_label("Class code").fill(self.code)
        press(page, "Join")
        self.see(page, "You are in class 3B.")
        follow(page, "Play")
        press(page, "Play the bot")
        self.duel_word(page, 1)
        self.teacher.ok("extra_time", classroom="3B", nick="bob", percent=200)
        self.teacher.ok("start_round", classroom="3B", list="Francese", seconds=6)
        self.see(page, "Your teacher is starting a round.")
        self.see(page, "In French")
        word = self.duel_word(page, 1)
        self.answer(page, 1, text="banane")
        self.expect(page.locator(".feedback")).to_have_text(f"Wrong: {word}")
        self.see(page, "Time is up.")
        self.expect(page.get_by_role("textbox")).to_have_count(0)
        bob.ok("leave")
        self.see_heading(page, "Won by bob")
        follow(page, "History")
        self.see(page, "Class round · bob")
        press(page, "Review")
        self.expect(page.get_by_role("row", name="banane")).to_contain_text(FRENCH[word])
