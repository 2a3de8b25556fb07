from tests.browser.case import BrowserCase, follow, press

ENDINGS = ("You won!", "You lost", "It is a draw")


class DungeonTests(BrowserCase):
    def setUp(self):
        super().setUp()
        self.serve()
        self.page = self.player("anna")
        press(self.page, "Enter the dungeon")
        self.see(self.page, "Your torch flickers")

    def move(self, key):
        announcement = self.page.locator("#spoken > :last-child").element_handle()
        self.page.keyboard.press(key)
        self.page.wait_for_function("before => before.nextSibling", arg=announcement)

    def test_games_are_played_with_the_number_keys_and_recorded(self):
        page = self.page
        while (ending := page.get_by_role("heading", level=1).text_content()) not in ENDINGS:
            self.move("1")
        for name in ("Home", "Enter the dungeon") if ending == "You lost" else ("Play again",):
            press(page, name)
        self.see(page, "Your torch flickers")
        self.move("3")
        self.see_heading(page, "You lost")
        self.expect(page.get_by_role("button", name="Play again")).to_have_count(0)
        press(page, "Home")
        follow(page, "History")
        self.expect(page.get_by_role("listitem")).to_have_count(2)

    def test_a_reload_resumes_the_fight(self):
        page = self.page
        self.move("2")
        self.see(page, "The potion burns")
        gauges = page.locator(".gauge b").all_text_contents()
        page.reload()
        self.expect(page.locator(".gauge b")).to_have_text(gauges)
        self.expect(page.get_by_role("button", name="Fight")).to_be_enabled()

    def test_a_stopping_server_says_so(self):
        self.server.stop()
        self.see(self.page, "The server is stopping")
        self.see(self.page, "No connection")
