"""A walk through every screen. `python -m tests.browser.tour FOLDER` saves a picture of each."""

import sys
import unittest
from pathlib import Path

from tests.browser.case import DESKTOP, PHONE, BrowserCase, follow, oldest_word, press
from tests.browser.teacher_tour import teacher_tour

ENGLISH = {
    "farfalla": "butterfly",
    "città": "city",
    "girasole": "sunflower",
    "lavastoviglie": "dishwasher",
    "in bocca al lupo": "good luck",
    "nuvola": "cloud",
}
LONG_NICK = "Massimiliano_Buonarroti"


def tour(case, page):
    """Yields a name at each stop. The server must have `ENGLISH` and no players."""
    yield from _alone(case, page)
    rival, other = case.tcp_player("marco", "giulia"), case.tcp_player(LONG_NICK, "giulia")
    case.tcp_player("sofia", "giulia").close()
    yield from _duel(case, page, rival)
    yield from _typing(case, page, rival, other)
    yield from _dungeon(case, page)
    yield from _learning(case, page)
    yield from teacher_tour(case, page, "giulia")
    yield from _pages(case, page)


def _alone(case, page):
    case.see(page, "Sign up and play")
    yield "welcome"
    case.enter(page, "giulia")
    case.see(page, "A duel takes two")
    yield "home-empty"
    for link, text in (("With others", "No room"), ("Friends", "A duel"), ("Rankings", "First"), ("History", "Your")):
        follow(page, link)
        case.expect(page.locator(".empty")).to_contain_text(text)
        yield f"{link.split()[-1].lower()}-empty"
    follow(page, "Learn")
    case.see(page, "Play or practise")
    yield "learn-empty"
    follow(page, "Play")


def _duel(case, page, rival):
    case.see(page, LONG_NICK)
    yield "home"
    rival.ok("challenge", nick="giulia")
    case.see(page, "marco challenges you!")
    yield "challenged"
    press(page, "Accept")
    rival.ok("answer", text=ENGLISH[rival.event("duel_started")["word"]])
    case.answer(page, 1, text="banana")
    case.answer(page, 2, 3)
    page.keyboard.type(ENGLISH[case.duel_word(page, 4)][:3])
    yield "duel"
    page.get_by_role("textbox").clear()
    case.answer(page, 4, 5, 6)
    case.see(page, "Waiting for marco")
    yield "duel-waiting"
    rival.ok("leave")
    case.see_heading(page, "You won!")
    yield "result"
    follow(page, "Home")


def _typing(case, page, rival, other):
    rival.ok("typing", mode="race")
    follow(page, "With others")
    case.see(page, "Players: 1")
    yield "rooms"
    page.get_by_role("button", name="Teams").click()
    room = int(page.get_by_label("Link to this room").input_value().rpartition("=")[2])
    rival.ok("typing", room=room)
    case.expect(page.get_by_label("Team: marco")).to_be_visible()
    yield "lobby"
    other.ok("typing", room=room)
    for each in (rival, other):
        each.ok("ready")
    press(page, "I am ready")
    rival.ok("type", text=rival.event("typing_word")["word"])
    page.keyboard.type(oldest_word(page)[:3])
    yield "round"
    press(page, "Give up")
    case.see(page, "The game still counts")
    yield "give-up"
    page.get_by_role("dialog").get_by_role("button", name="Give up").click()
    case.see_heading(page, "Ciao, giulia!")
    page.goto(f"{case.url}#room={room}")
    press(page, "Join")
    case.see(page, "A round is on")
    yield "watching"
    rival.ok("leave")
    case.see(page, "It lasted")
    yield "round-result"
    press(page, "Leave")


def _dungeon(case, page):
    press(page, "Enter the dungeon")
    press(page, "Drink")
    case.see(page, "The potion burns")
    yield "dungeon"
    press(page, "Flee")
    case.see_heading(page, "You lost")
    yield "dungeon-lost"
    press(page, "Home")


def _learning(case, page):
    press(page, "Practise")
    case.answer(page, 1, text="banana")
    case.duel_word(page, 2)
    yield "practice"
    case.answer(page, 2, 3, 4, 5, 6)
    case.see_heading(page, "5 of 6 right")
    yield "practice-result"
    follow(page, "Your words")
    page.get_by_text("Show the figures").click()
    yield "learn"


def _pages(case, page):
    follow(page, "Play")
    follow(page, "My class")
    case.see(page, "Teacher: giulia")
    yield "classmates"
    for link, text in (("Friends", "sofia"), ("Rankings", "Best streak"), ("History", "Review"), ("Account", "Save")):
        follow(page, link)
        case.see(page, text)
        yield link.lower()
    taker = case.tcp_player("paolo")
    taker.ok("logout")
    taker.ok("resume", token=page.evaluate("sessionStorage.token"))
    case.see_heading(page, "You are playing elsewhere")
    yield "elsewhere"


class _Photographer(BrowserCase):
    def photograph(self):
        for size, options in (("desktop", DESKTOP), ("phone", PHONE)):
            self.serve(ENGLISH)
            page = self.visit(**options)
            for stop in tour(self, page):
                for theme in ("light", "dark"):
                    page.emulate_media(color_scheme=theme)
                    page.wait_for_timeout(450)
                    page.screenshot(path=Path(sys.argv[1], f"{stop}-{size}-{theme}.png"))


if __name__ == "__main__":
    unittest.TextTestRunner().run(_Photographer("photograph"))
