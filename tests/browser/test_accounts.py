from tests.browser.case import SCHOOL_HOST, BrowserCase, follow, press, submit_credentials
from tests.browser.peers import PASSWORD


class AccountTests(BrowserCase):
    def setUp(self):
        super().setUp()
        self.serve()

    def test_a_login_lasts_for_the_tab_unless_the_player_asks_to_be_remembered(self):
        page = self.player("anna")
        page.reload()
        self.see_heading(page, "Ciao, anna!")
        self.assertIsNone(page.evaluate("localStorage.token"))
        other = self.visit(context=page.context)
        self.enter(other, "bob", remember=True)
        other.close()

        third = self.visit(context=page.context)
        self.see_heading(third, "Ciao, bob!")
        follow(page, "Account")
        press(page, "Log out")
        third.reload()
        follow(third, "Account")
        press(third, "Log out")
        self.see(third, "Log in and play")
        self.assertEqual(third.evaluate("[localStorage.token, sessionStorage.token]"), [None, None])

    def test_a_replaced_tab_stays_out_until_it_is_asked_back(self):
        first = self.visit()
        self.enter(first, "anna", remember=True)
        sockets = []
        first.on("websocket", lambda socket: sockets.append(socket))
        first.clock.install()
        second = self.visit(storage_state=first.context.storage_state())
        self.see_heading(first, "You are playing elsewhere")
        first.clock.run_for(60_000)
        first.evaluate("dispatchEvent(new Event('online'))")
        self.assertEqual(sockets, [])
        press(first, "Play here")
        self.see_heading(first, "Ciao, anna!")
        self.see_heading(second, "You are playing elsewhere")

    def test_a_changed_password_holds_and_the_tab_stays_logged_in(self):
        page = self.player("anna")
        follow(page, "Account")
        page.get_by_label("Old password").fill("secret")
        page.get_by_label("New password").fill("better")
        press(page, "Save")
        self.see(page, "Password changed.")
        page.reload()
        press(page, "Log out")
        submit_credentials(page, "anna", "Log in")
        self.see(page, "Wrong nick or password.")
        self.enter(page, "anna", "Log in", "better")

    def test_a_form_sent_while_the_connection_is_renewed_waits_for_it(self):
        page = self.visit()
        page.get_by_label("Nick").fill("anna")
        page.get_by_label("Password").fill(PASSWORD)
        page.evaluate("""async () => {
            (await import("./js/socket.js")).drop();
            document.querySelector("form").requestSubmit();
        }""")
        self.see_heading(page, "Ciao, anna!")

    def test_the_sign_up_form_lets_in_whoever_has_that_account_already(self):
        self.tcp_player("anna").ok("logout")
        self.see_heading(self.player("anna"), "Ciao, anna!")

    def test_a_dead_token_leads_to_the_login_form(self):
        page = self.player("anna")
        page.evaluate("sessionStorage.token += 'x'")
        page.reload()
        self.enter(page, "anna", "Log in")

    def test_the_page_and_the_servers_errors_follow_the_language(self):
        self.tcp_player("anna")
        page = self.visit(locale="it-IT")
        page.get_by_label("Nick").fill("anna")
        page.get_by_label("Password").fill("secret")
        press(page, "Registrati e gioca")
        self.expect(page.get_by_role("alert")).to_contain_text("Il nick anna")
        page.get_by_role("radio", name="English").click()
        submit_credentials(page, "anna", "Sign up")
        self.see(page, "The nick anna is taken.")
        page.reload()
        self.see(page, "Sign up and play")
        self.expect(page.locator("html")).to_have_attribute("lang", "en")

    def test_a_chosen_theme_outlasts_a_reload(self):
        page = self.player("anna", color_scheme="dark")
        self.expect(page.locator("html")).to_have_css("color-scheme", "dark")
        follow(page, "Account")
        page.get_by_role("radio", name="Light").check()
        page.reload()
        self.expect(page.get_by_role("radio", name="Light")).to_be_checked()
        self.expect(page.locator("html")).to_have_css("color-scheme", "light")


class FriendTests(BrowserCase):
    def setUp(self):
        super().setUp()
        self.serve()

    def test_friends_are_added_removed_blocked_and_unblocked(self):
        page, bob = self.player("anna"), self.tcp_player("bob")
        follow(page, "Friends")
        page.get_by_label("Nick").fill("BOB")
        press(page, "Add")
        self.see(page, "online")
        press(page, "Remove or block bob")
        press(page, "Remove")
        bob.event("friend_removed")

        bob.ok("add_friend", nick="anna")
        press(page, "Remove or block bob")
        press(page, "Block")
        bob.event("friend_removed")
        self.assertEqual(bob.ask("add_friend", nick="anna")["code"], "blocked")
        press(page, "Unblock bob")
        self.expect(page.get_by_role("heading", name="Blocked")).to_be_hidden()
        bob.ok("add_friend", nick="anna")
        self.see(page, "online")
        bob.close()
        self.see(page, "offline")

    def test_a_link_copied_on_plain_http_survives_sign_up_and_asks_once(self):
        anna = self.player("Niccolò", f"http://{SCHOOL_HOST}:{self.http_port}/")
        self.assertFalse(anna.evaluate("isSecureContext"))
        press(anna, "Copy")
        self.see(anna, "Link copied.")
        follow(anna, "Friends")
        anna.get_by_label("Nick").press("ControlOrMeta+v")
        bob = self.visit(anna.get_by_label("Nick").input_value())
        self.see(bob, "Niccolò invites you to play.")
        self.enter(bob, "bob")
        self.see(bob, "Become friends with Niccolò?")
        self.see(bob, "A duel takes two")
        press(bob, "Add")
        self.see(anna, "You and bob are now friends.")
        self.assertNotIn("friend=", bob.url)

    def test_a_link_that_is_turned_down_does_nothing(self):
        bob = self.tcp_player("bob")
        page = self.player("anna", self.url + "#friend=bob")
        press(page, "Not now")
        page.reload()
        self.see(page, "A duel takes two")
        self.expect(page.locator(".offer")).to_have_count(0)
        self.assertEqual(bob.friends(), [])

    def test_a_link_or_a_nick_is_shown_as_text(self):
        page = self.visit(self.url + "#friend=<s>{nick}</s>")
        self.see(page, "<s>{nick}</s> invites you")
        self.enter(page, "anna")
        press(page, "Add")
        self.see(page, "Nobody is called <s>{nick}</s>.")
        for address in ("#room=abc", "#friend=%E0%A4%A", "#constructor=1", "#duel"):
            follow(page, "History")
            page.goto(self.url + address)
            page.reload()
            self.expect(page.locator(".me")).to_be_visible()
