from tests.browser.case import PHONE, BrowserCase, follow, press
from tests.browser.peers import Cable

# What iOS does: the page keeps its size, and only the visual viewport shrinks.
RAISE_KEYBOARD = """height => {
    Object.defineProperty(visualViewport, "height", { value: height });
    visualViewport.dispatchEvent(new Event("resize"));
}"""


class DuelTests(BrowserCase):
    def duel(self, url=None, **options):
        """anna in a browser against bob on TCP."""
        page = self.player("anna", url, **options)
        bob = self.tcp_player("bob", "anna")
        bob.ok("challenge", nick="anna")
        press(page, "Accept")
        self.duel_word(page, 1)
        return page, bob

    def test_two_browsers_duel_review_and_play_a_rematch(self):
        self.serve()
        anna = self.player("anna")
        bob = self.player("bob", self.url + "#friend=anna", **PHONE)
        press(bob, "Add")
        press(anna, "Challenge bob")
        press(bob, "Accept")
        self.answer(anna, 1, 2, 3)
        self.see(anna, "Waiting for bob")
        self.expect(bob.locator(".side .score")).to_have_text(["0", "6"])
        self.answer(bob, 1)
        self.answer(bob, 2, text="banana")
        self.duel_word(bob, 3)
        press(bob, "Pass")
        self.see_heading(anna, "You won!")
        self.see_heading(bob, "Won by anna")
        self.expect(bob.locator("tbody tr").nth(1)).to_contain_text("banana")

        press(bob, "Rematch")
        self.see(anna, "bob challenges you!")
        press(anna, "Rematch")
        for page in (anna, bob):
            self.answer(page, 1, 2, 3)
        self.see_heading(bob, "It is a draw")

        follow(bob, "History")
        bob.get_by_role("button", name="Review").nth(1).click()
        self.see(bob, "banana")
        follow(bob, "Rankings")
        self.expect(bob.locator(".list .score")).to_have_text(["15", "6"])

    def test_a_browser_duels_a_tcp_client_with_the_keyboard_alone(self):
        self.serve()
        page = self.visit()
        self.expect(page.get_by_label("Nick")).to_be_focused()
        page.keyboard.type("anna")
        page.keyboard.press("Tab")
        page.keyboard.type("secret\n")
        self.see_heading(page, "Ciao, anna!")
        bob = self.tcp_player("bob", "anna")
        bob.ok("challenge", nick="anna")
        self.expect(page.get_by_role("log")).to_contain_text("bob challenges you!")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        word = bob.event("duel_started")["word"]
        self.expect(page.get_by_role("log")).to_contain_text(f"Word 1 of 3: {word}")
        self.answer(page, 1, 2, 3)
        for _ in range(3):
            bob.ok("answer", text="no")
        self.assertEqual(bob.event("duel_ended")["winner"], "anna")
        self.expect(page.get_by_role("heading", name="You won!")).to_be_focused()

    def test_a_challenge_carries_its_level_and_topic_and_can_be_called_off(self):
        self.serve(english=None)
        page = self.player("anna")
        bob = self.tcp_player("bob", "anna")
        page.get_by_label("Level").select_option("Easy")
        page.get_by_label("Topic").select_option("Food")
        press(page, "Challenge bob")
        challenge = bob.event("challenged")
        self.assertEqual((challenge["level"], challenge["topic"]), ("easy", "food"))
        press(page, "Cancel")
        self.assertEqual(bob.event("challenge_ended")["reason"], "cancelled")

        follow(page, "Friends")
        press(page, "Remove or block bob")
        bob.ok("challenge", nick="anna", level="hard")
        self.see(page, "bob challenges you! Hard")
        press(page, "Decline")
        self.assertEqual(bob.event("challenge_ended")["reason"], "declined")

    def test_a_reload_or_the_back_button_stays_at_the_same_word(self):
        self.serve()
        page, bob = self.duel()
        self.answer(page, 1)
        word = self.duel_word(page, 2)
        bob.ok("answer", text="no")
        page.go_back()
        page.wait_for_url("**/#duel")
        page.reload()
        self.assertEqual(self.duel_word(page, 2), word)
        self.expect(page.locator(".side .score")).to_have_text(["2", "-1"])
        self.answer(page, 2, 3)
        bob.ok("leave")
        self.see(page, "6 + 3 bonus")

    def test_a_lost_connection_resumes_the_duel_with_the_typed_text(self):
        self.serve()
        cable = Cable(self, self.http_port)
        page, bob = self.duel(f"http://127.0.0.1:{cable.port}/")
        cable.pull()
        self.see(page, "No connection")
        self.answer(page, 1)
        cable.is_plugged = True
        bob.event("opponent_back")
        self.expect(page.locator("#connection")).to_be_empty()
        page.keyboard.press("Enter")
        self.assertEqual(bob.event("progress")["score"], 2)

    def test_a_connection_that_dies_silently_is_replaced(self):
        self.serve()
        cable = Cable(self, self.http_port)
        page, bob = self.duel(f"http://127.0.0.1:{cable.port}/")
        cable.go_dead()
        with page.expect_websocket():
            self.answer(page, 1)
        self.expect(page.locator("#connection")).to_be_empty()
        page.keyboard.press("Enter")
        self.assertEqual(bob.event("progress")["score"], 2)

    def test_a_duel_that_ended_during_an_outage_leads_to_the_history(self):
        self.serve(match_seconds=5)
        cable = Cable(self, self.http_port)
        page, bob = self.duel(f"http://127.0.0.1:{cable.port}/")
        cable.pull()
        bob.event("duel_ended")
        cable.is_plugged = True
        self.see(page, "The game ended while you were away.")
        self.see(page, "Duel · bob")

    def test_giving_up_frees_the_player_and_the_result_follows(self):
        self.serve()
        page, bob = self.duel()
        press(page, "Give up")
        page.get_by_role("dialog").get_by_role("button", name="Give up").click()
        self.see_heading(page, "Ciao, anna!")
        for _ in range(3):
            bob.ok("answer", text="no")
        press(page, "Review")
        self.see(page, "0 + 3 bonus")

    def test_keys_meant_for_the_duel_do_not_press_what_follows_it(self):
        self.serve()
        page, bob = self.duel()
        bob.ok("leave")
        page.clock.install(time=0)
        page.clock.pause_at(1)
        self.answer(page, 1, 2, 3)
        self.see_heading(page, "You won!")
        page.keyboard.press("Tab")
        self.expect(page.get_by_role("heading", level=1)).to_be_focused()
        page.clock.run_for(1000)
        page.keyboard.press("Tab")
        self.expect(page.get_by_role("button", name="Rematch")).to_be_focused()

    def test_words_and_answers_are_shown_as_text(self):
        self.serve({"rete<s": "net<u"})  # The reader of word lists takes whole tags out.
        page, bob = self.duel()
        self.assertEqual(self.duel_word(page, 1), "rete<s")
        bob.ok("leave")
        self.answer(page, 1, text="<img src=x>")
        for text in ("rete<s", "net<u", "<img src=x>"):
            self.expect(page.locator("tbody")).to_contain_text(text)

    def test_a_phones_keyboard_hides_neither_the_word_nor_the_box(self):
        self.serve({"precipitevolissimevolmente": "headlong", "in bocca al lupo a tutti": "good luck", "re": "king"})
        page, _ = self.duel(**PHONE)
        page.evaluate(RAISE_KEYBOARD, 300)
        self.expect(page.get_by_role("textbox")).to_have_attribute("autocorrect", "off")
        for index in (1, 2, 3):
            self.duel_word(page, index)
            board, tiles, box = (page.locator(each).bounding_box() for each in (".board", ".prompt", ".stage input"))
            self.assertLessEqual(board["y"], tiles["y"])
            self.assertLessEqual(tiles["y"] + tiles["height"], board["y"] + board["height"])
            self.assertLessEqual(tiles["width"], board["width"])
            self.assertLessEqual(box["y"] + box["height"], 300)
            self.answer(page, index)
