import json
from itertools import combinations

from tests.browser.case import PHONE, BrowserCase, follow, oldest_word, press


class TypingTests(BrowserCase):
    def solo(self, english, **options):
        self.serve(english)
        page = self.player("anna", **options)
        self.sent = []
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: self.sent.append(frame)))
        page.reload()
        press(page, "Play solo")
        press(page, "Start")
        oldest_word(page)
        return page

    def see_score(self, page, score):
        self.expect(page.locator(".hud .score")).to_have_text(str(score))

    def errors_sent(self):
        return [move["errors"] for move in map(json.loads, self.sent) if move["cmd"] == "type"]

    def test_two_browsers_race_from_a_room_link(self):
        self.serve()
        anna = self.player("anna")
        follow(anna, "With others")
        anna.get_by_role("button", name="Race").click()
        anna.get_by_label("Race goal").fill("10")
        anna.get_by_label("Language").select_option("English")
        bob = self.player("bob", anna.get_by_label("Link to this room").input_value(), **PHONE)
        press(bob, "Join")
        self.see(bob, "Race · English · Race goal: 10")
        press(bob, "I am ready")
        self.see(anna, "Seconds left to get ready")
        press(anna, "I am ready")
        score = 0
        while score < 10:
            anna.keyboard.type(word := oldest_word(anna))
            score += len(word)
        self.see_heading(anna, "You won!")
        self.see_heading(bob, "Won by anna")
        self.expect(bob.locator("tbody .score")).to_have_text([str(score), "0"])

    def test_a_wrong_key_is_counted_and_not_kept_and_an_apostrophe_makes_an_accent(self):
        page = self.solo({"città": "city"})
        page.keyboard.type("Cixxt")
        self.expect(page.locator("mark").last).to_have_text("cit")
        page.keyboard.type("ta'")
        self.see_score(page, 5)
        self.assertEqual(self.errors_sent(), [2])
        self.assertIn("clock", [json.loads(frame)["cmd"] for frame in self.sent])

    def test_a_phone_keyboard_that_composes_its_words_can_play(self):
        page = self.solo({"città": "city"}, **PHONE)
        keyboard, box = page.context.new_cdp_session(page), page.get_by_role("textbox")

        def compose(*texts):
            for text in texts:
                keyboard.send("Input.imeSetComposition", {"text": text, "selectionStart": 9, "selectionEnd": 9})

        compose("c", "ci", "cix", "cixx")
        self.expect(box).to_have_value("cixx")
        compose("cix", "ci", "cit", "citt", "città")
        self.see_score(page, 5)
        self.expect(box).to_have_value("")

        oldest_word(page)
        page.keyboard.type("citt")
        compose("`")  # A dead key.
        page.keyboard.insert_text("à")
        self.see_score(page, 10)

        oldest_word(page)
        page.keyboard.insert_text("città ")  # A swipe.
        self.see_score(page, 15)
        self.assertEqual(self.errors_sent(), [1, 0, 0])

    def test_a_word_that_begins_another_waits_for_a_space(self):
        page = self.solo({"casa": "house", "casale": "farm"})
        self.expect(page.locator(".runner")).to_have_count(2)
        page.keyboard.type("casa")
        self.expect(page.get_by_role("textbox")).to_have_value("casa")
        page.keyboard.type(" ")
        self.see_score(page, 4)

    def test_a_reload_resumes_the_round_and_missed_words_end_it(self):
        page = self.solo({"ora": "hour"})
        page.keyboard.type("ora")
        self.see_score(page, 3)
        page.reload()
        self.see_score(page, 3)
        self.expect(page.locator(".hud")).to_contain_text("Lives: 2")
        self.see_heading(page, "Round over")
        press(page, "Leave")
        follow(page, "History")
        self.expect(page.locator(".list .score")).to_have_text(["3"])

    def test_words_move_unless_the_player_prefers_less_motion(self):
        page = self.solo({"rete": "net"})
        word = page.locator(".runner").first
        self.expect(word).to_have_css("animation-name", "cross")
        page.emulate_media(reduced_motion="reduce")
        self.expect(word).to_have_css("animation-name", "none")
        self.expect(word).to_be_in_viewport(ratio=1)

    def test_a_big_teams_words_do_not_cover_each_other_on_a_small_screen(self):
        self.serve(english=None)
        page = self.player("anna", viewport={"width": 360, "height": 320})
        team = [self.tcp_player(f"mate{number}") for number in range(7)]
        room = team[0].ok("typing", mode="coop-shared")["room"]
        page.goto(f"{self.url}#room={room}")
        press(page, "Join")
        press(page, "I am ready")
        for mate in team:
            mate.ok("typing", room=room)
        for mate in team:
            mate.ok("ready")
        self.expect(page.locator(".runner").nth(7)).to_be_visible()
        boxes = page.locator(".runner").evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")
        for one, other in combinations(boxes, 2):
            across = min(one["right"], other["right"]) - max(one["left"], other["left"])
            down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
            self.assertLessEqual(min(across, down), 0)

    def test_the_host_invites_and_sets_teams_and_handicaps(self):
        self.serve()
        page = self.player("anna")
        bob = self.tcp_player("bob", "anna")
        follow(page, "With others")
        page.get_by_role("button", name="Teams").click()
        press(page, "Invite bob")
        bob.ok("typing", room=bob.event("typing_invited")["room"])
        bob.event("typing_room")
        page.get_by_label("Team: bob").select_option("Team 3")
        self.assertEqual(bob.event("typing_room")["members"][1]["team"], 3)
        page.get_by_label("Sends: bob").select_option("Sends: 0%")
        self.assertEqual(bob.event("typing_room")["members"][1]["handicap"], 0)

        page.get_by_role("combobox", name="Mode").select_option("Solo")
        self.see(page, "too many players")
        self.expect(page.get_by_role("combobox", name="Mode")).to_have_value("Teams")

    def test_a_word_that_a_teammate_types_leaves_the_screen(self):
        self.serve({"rete": "net", "bottiglia": "bottle"})
        page = self.player("anna")
        bob = self.tcp_player("bob", "anna")
        bob.ok("typing", mode="coop-shared")
        bob.ok("invite", nick="anna")
        press(page, "Join")
        press(page, "I am ready")
        bob.ok("ready")
        word = bob.event("typing_word")["word"]
        self.assertEqual(oldest_word(page), word)
        first = page.locator(".runner").first.element_handle()
        bob.ok("type", text=word)
        first.wait_for_element_state("hidden")
        self.expect(page.locator(".rival")).to_contain_text(f"bob{len(word)}")

    def test_a_running_room_is_listed_and_can_be_watched(self):
        self.serve()
        page = self.player("anna")
        follow(page, "With others")
        bob, carla = self.tcp_player("bob"), self.tcp_player("carla")
        room = bob.ok("typing", mode="battle")["room"]
        carla.ok("typing", room=room)
        for each in (bob, carla):
            each.ok("ready")
        press(page, f"Watch {room}")
        self.see(page, "A round is on")
        carla.ok("leave")
        self.see_heading(page, "Won by bob")
