"""Logging in and signing up."""

from typing import TYPE_CHECKING

from wq.catalogue import say
from wq.client import ServerError
from wq.client.terminal.fields import Choice, TextField
from wq.client.terminal.screens.dialogs import Form
from wq.client.terminal.screens.screen import Action, Screen
from wq.domain.replies import LoggedIn

if TYPE_CHECKING:
    from wq.client.terminal.app import App


class WelcomeScreen(Screen):
    """In place of the form, while a player who needs no password is let in."""

    def actions(self) -> list[Action]:
        return [Action("ctrl-c", "quit")]


class LoginScreen(Form):
    def __init__(self, app: "App", problem: str = "") -> None:
        self.is_new = self.is_waiting = self._needs_code = self._is_code_at_fault = False
        self._code = TextField()
        self._nick, self._password, self._repeat = TextField(), TextField(secret=True), TextField(secret=True)
        self._remember = Choice("", [])
        super().__init__(app, "", {})
        self.problem = problem
        self._lay_out()

    def exits(self) -> list[Action]:
        return [
            Action("f2", "log_in" if self.is_new else "sign_up", self._switch),
            Action("f4", "language", self._switch_language),
            Action("ctrl-c", "quit"),
        ]

    def hint(self) -> str:
        if self.is_waiting:
            return self.app.say("connecting")
        if self.app.has_failed and not self.app.tls_problem:
            return self.app.say("no_server")
        if self._focused() is self._remember:
            return self.app.say("about_remember")
        return self.app.say("about_sign_up" if self.is_new else "about_log_in")

    def submit(self) -> None:
        if self.is_new and self._password.text != self._repeat.text:
            self.fail(self.app.say("passwords_differ"))
            self.focus = 1
        elif not self.is_waiting:
            self.is_waiting = True
            self.app.remembers = self._remember.value
            entering = self._enter_server(self._nick.text.strip(), self._password.text)
            self.app.await_reply(entering, "login", None, self.fail)

    def fail(self, problem: str) -> None:
        super().fail(problem)
        self.is_waiting = False
        if self._is_code_at_fault:
            self._needs_code, self._is_code_at_fault = True, False
            self._lay_out()
            self.focus = list(self.fields).index("code")
            return
        self._password.set("")
        self._repeat.set("")
        self.focus = 0 if self.is_new else 1

    async def _enter_server(self, nick: str, password: str) -> LoggedIn:
        if self.is_new:
            await self._register(nick, password)
        return await self.app.client.login(nick, password)

    async def _register(self, nick: str, password: str) -> None:
        try:
            await self.app.client.register(nick, password, self._code.text.strip() or None)
        except ServerError as refusal:
            self._is_code_at_fault = self.is_new and refusal.code in ("code_required", "bad_code")
            if refusal.code == "code_required":  # The server's words are for a command line.
                raise ServerError(refusal.code, self.app.say("needs_code")) from None
            raise

    def _switch(self) -> None:
        self.is_new, self.problem, self.focus = not self.is_new, "", 0
        self._lay_out()

    def _switch_language(self) -> None:
        self.app.switch_language()
        self.problem = ""
        self._lay_out()

    def _lay_out(self) -> None:
        app = self.app
        self.title = say(app.language, "help.register" if self.is_new else "help.login")
        self._remember.options = [(False, app.say("no")), (True, app.say("yes"))]
        repeat = {"repeat": self._repeat} if self.is_new else {}
        code = {"code": self._code} if self.is_new and self._needs_code else {}
        self.fields = {"nick": self._nick, "password": self._password, **repeat, **code, "remember": self._remember}
        for name, field in self.fields.items():
            field.label = say(app.language, f"argument.{name}")
