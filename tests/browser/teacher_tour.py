"""The tour's stops in the Teach area."""

import subprocess
import sys

from tests.browser.case import follow, press

WORDS = {"gatto": "cat", "divano": "sofa", "finestra": "window"}


def make_teacher(case, page, nick):
    folder = case.server.printed(r"Data: +(.+)")
    command = [sys.executable, "-m", "wq", "admin", "teacher", nick, "--data-dir", folder]
    subprocess.run(command, check=True, capture_output=True)
    page.reload()
    follow(page, "Teach")


def join_class(case, page, *nicks):
    code = page.locator(".join-code").text_content()
    pupils = [case.tcp_player(nick) for nick in nicks]
    for pupil in pupils:
        pupil.ok("join_class", code=code)
    return pupils


def confirm(page, name):
    page.get_by_role("dialog").get_by_role("button", name=name).click()


def teacher_tour(case, page, nick):
    """`nick` is logged in on `page`, and becomes a teacher."""
    make_teacher(case, page, nick)
    case.see(page, "Start with a class")
    yield "teach-empty"
    page.get_by_label("Or paste").fill("\n".join(map(" = ".join, WORDS.items())))
    press(page, "Check words")
    page.get_by_label("List name").fill("Casa")
    yield "list-preview"
    press(page, "Save list")
    case.see(page, "Italian → English")
    page.get_by_label("New class").fill("3B")
    press(page, "Create class")
    pupils = join_class(case, page, "elena", "tommaso")
    page.get_by_label("New accounts").fill("Niccolò D'Angelo\nRossi, Maria\n???")
    press(page, "Create accounts")
    case.see(page, "2 of 4 online")
    yield "class"
    follow(page, "Show on projector")
    case.see(page, "Class code")
    yield "invitation"
    follow(page, "Back to class")
    page.get_by_label("Word list").select_option("Casa")
    press(page, "Start round")
    pupils[0].ok("answer", text=WORDS[pupils[0].event("duel_started")["word"]])
    pupils[1].ok("answer", text="couch")
    case.expect(page.locator(".standings li").last).to_contain_text("tommaso1/3")
    yield "board"
    press(page, "End now")
    confirm(page, "End now")
    follow(page, "Results")
    case.see(page, "Accept “couch”")
    yield "marks"
