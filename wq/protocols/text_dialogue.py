"""A conversation with a person at telnet or nc."""

from collections.abc import Callable

import msgspec

from wq.domain.commands import Leave
from wq.domain.events import Event
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.protocols.link import Link
from wq.protocols.telnet import HIDE_INPUT, SHOW_INPUT
from wq.services.session import Entrance, Session
from wq.text.bare_lines import BareLines
from wq.text.layout import printable
from wq.text.parsing import Draft, parse
from wq.text.voice import Lines, Voice

# nc knows no telnet: it prints the command as junk, which is wiped, and echoes, which is concealed.
_WIPE_LINE, _CONCEAL, _REVEAL = b"\r\x1b[K", b"\x1b[8m", b"\x1b[0m"


class TextDialogue:
    def __init__(self, entrance: Entrance, link: Link, write: Callable[[bytes], None], address: str) -> None:
        self._clock, self._link, self._write = entrance.clock, link, write
        self._voice = Voice()
        self._bare_lines = BareLines()
        self._awaiting_secret: Draft | None = None
        self.session = Session(entrance, self, address)

    def receive(self, message: bytes) -> None:
        line = message.decode(errors="replace").removesuffix("\r")
        try:
            draft = self._secret_given(line.strip()) or self._understand(line.strip())
        except Refusal as refusal:
            self.session.refuse(refusal)
            return
        if draft is None:
            return
        if draft.missing() and (self.session.nick or draft.row.public):
            self._awaiting_secret = draft
            self._write(HIDE_INPUT + self._prompt(draft))
        elif draft.missing():
            self.session.refuse(Refusal("not_logged_in"))
        else:
            self.session.handle(draft.command(), draft)

    def refuse(self, refusal: Refusal) -> None:
        self._secret_given("")
        self.session.refuse(refusal)

    def reply(self, outcome: Reply | Refusal, tag: Draft | None) -> None:
        voice = self._speaker()
        self._bare_lines.saw(outcome, self._clock.seconds())
        if not self.session.nick or (tag and tag.row is Leave.row):
            self._bare_lines = BareLines()
        if tag and tag.as_json and isinstance(outcome, Reply):
            lines = [msgspec.json.encode(outcome).decode()]
        else:
            lines = voice.reply(tag.row.name if tag else "", outcome)
        if isinstance(outcome, Refusal) and outcome.key in (
            "error.not_playing_late",
            "error.not_playing_finished",
        ):
            lines.append(voice.say("slash_hint"))
        self._print(lines)

    def tell(self, event: Event) -> None:
        self._bare_lines.saw(event, self._clock.seconds())
        self._print(self._speaker().event(event))

    def hold(self, held: bool) -> None:
        self._link.hold(held)

    def close(self) -> None:
        self._secret_given("")
        self._link.close()

    def _understand(self, line: str) -> Draft | None:
        if not line.startswith("/") and (move := self._bare_lines.move(line, self._clock.seconds())):
            return move
        return parse(line) if line else None

    def _secret_given(self, secret: str) -> Draft | None:
        draft, self._awaiting_secret = self._awaiting_secret, None
        if draft and (argument := draft.missing()):
            draft.values[argument.name] = secret
            self._write(SHOW_INPUT + _REVEAL + _WIPE_LINE)
        return draft

    def _prompt(self, draft: Draft) -> bytes:
        argument = draft.missing()
        assert argument is not None
        return _WIPE_LINE + self._speaker().say(f"ask_{argument.name}").encode() + b" " + _CONCEAL

    def _speaker(self) -> Voice:
        self._voice.language = self.session.language
        return self._voice

    def _print(self, lines: Lines) -> None:
        if not lines:
            return
        data = ("\r\n".join(map(printable, lines)) + "\r\n").encode()
        if self._awaiting_secret:
            data = _REVEAL + _WIPE_LINE + data + self._prompt(self._awaiting_secret)
        self._write(data)
