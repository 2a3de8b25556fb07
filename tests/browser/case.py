"""A server process, and headless Chromium to visit it."""

import csv

from twisted.trial.unittest import SynchronousTestCase

from tests.browser.peers import PASSWORD, TcpPlayer
from tests.support.needs import need_module, need_program
from tests.support.process import ServerProcess
from tests.support.world import temporary_folder

ENGLISH = {"bottiglia": "bottle", "città": "city", "rete": "net"}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}

SCHOOL_HOST = "quizzle.test"
"""Leads to loopback, but the browser treats it as plain http to another machine."""

_WAIT_MS = 20_000
_FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    *("--no-first-run", "--disable-gpu", "--no-proxy-server"),
    f"--host-resolver-rules=MAP {SCHOOL_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class BrowserCase(SynchronousTestCase):
    """A test fails if a page logs an error, which a breach of the Content-Security-Policy does too."""

    def setUp(self):
        api = need_module("playwright.sync_api")
        chromium = need_program("chromium", "chromium-browser", "google-chrome")
        playwright = api.sync_playwright().start()
        self.addCleanup(playwright.stop)
        self.browser = playwright.chromium.launch(executable_path=chromium, args=_FLAGS)
        self.addCleanup(self.browser.close)
        self.expect = api.expect
        self.expect.set_options(timeout=_WAIT_MS)
        self.errors, self._servers = [], []

    def tearDown(self):
        self.assertEqual(self.errors, [])

    def serve(self, english=ENGLISH, **settings):
        """A duel has all the words of `english`. With None, the shipped dictionary is used."""
        folder = temporary_folder(self)
        if english:
            with (folder / "words.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(english.items())
            settings = {"dictionary": folder / "words.csv", "words": len(english), **settings}
        self.english = english
        self.start(folder / "data", **settings)

    def start(self, data_dir, **settings):
        self.server = ServerProcess(self, data_dir, **settings)
        self._servers.append(self.server)
        self.http_port = int(self.server.printed(r"http://127.0.0.1:(\d+)"))
        self.url = f"http://127.0.0.1:{self.http_port}/"

    def visit(self, url=None, context=None, **options):
        """A tab in `context`, or else in a browser profile of its own."""
        page = (context or self.browser.new_context(**{"locale": "en-GB", **DESKTOP, **options})).new_page()
        page.set_default_timeout(_WAIT_MS)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note)
        page.goto(url or self.url)
        return page

    def player(self, nick, url=None, **options):
        page = self.visit(url, **options)
        self.enter(page, nick)
        return page

    def tcp_player(self, nick, *friends):
        player = TcpPlayer(self, self.server.port, nick)
        for friend in friends:
            player.ok("add_friend", nick=friend)
        return player

    def enter(self, page, nick, way="Sign up", password=PASSWORD, remember=False):
        submit_credentials(page, nick, way, password, remember)
        self.expect(page.locator(".me")).to_contain_text(nick)

    def see(self, page, text):
        """Waits until the text is on the screen, and not only announced."""
        self.expect(page.locator("main, dialog > p, .notice, #connection").get_by_text(text).first).to_be_visible()

    def see_heading(self, page, text):
        self.expect(page.get_by_role("heading", level=1)).to_have_text(text)

    def duel_word(self, page, index):
        self.see(page, f"Word {index} of")
        return page.locator(".prompt .unseen").text_content()

    def answer(self, page, *indexes, text=None):
        """Rightly, unless `text` is given. It types wherever the focus is."""
        for index in indexes:
            word = self.duel_word(page, index)
            page.keyboard.type(text or self.english[word])
            page.keyboard.press("Enter")

    def _note(self, message):
        if message.type in ("error", "warning") and not self._is_outage(message.text):
            self.errors.append(f"{message.text} ({message.location['url']})")

    def _is_outage(self, text):
        """A server that ends cuts off whatever was loading, also in the clean-ups, which come before `tearDown`."""
        is_cut_off = "net::ERR_" in text and any(each.process.poll() is not None for each in self._servers)
        return is_cut_off or text.startswith("WebSocket connection to") or "ERR_CONNECTION_REFUSED" in text


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def submit_credentials(page, nick, way, password=PASSWORD, remember=False):
    page.get_by_role("radio", name=way).check()
    page.get_by_label("Nick").fill(nick)
    page.get_by_label("Password").fill(password)
    page.get_by_label("Remember me").set_checked(remember)
    press(page, f"{way} and play")


def oldest_word(page):
    """Of a typing round."""
    return page.locator(".runner:not([data-gone]) .word > :first-child").first.text_content()
