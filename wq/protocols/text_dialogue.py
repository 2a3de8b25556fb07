"""A conversation with a person at telnet or nc."""

from collections.abc import Callable

import msgspec

from wq.domain.commands import Leave, Ping
from wq.domain.events import Event
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.domain.table import Move
from wq.protocols.link import Link
from wq.protocols.telnet import HIDE_INPUT, SHOW_INPUT
from wq.services.session import Entrance, Session
from wq.text.bare_lines import BareLines
from wq.text.layout import printable
from wq.text.parsing import Draft, as_edited, parse
from wq.text.qr import Drawing
from wq.text.voice import Lines, Voice

# nc knows no telnet: it prints the command as junk, which is wiped, and echoes, which is concealed.
_WIPE_LINE, _CONCEAL, _REVEAL = b"\r\x1b[K", b"\x1b[8m", b"\x1b[0m"

_BLANK_LINE = Draft(Ping.row)
"""Gets no reply, but counts toward the rate."""

_NOT_AN_ANSWER = ("error.not_playing_late", "error.not_playing_finished", "error.not_playing_waiting")


class TextDialogue:
    def __init__(self, entrance: Entrance, link: Link, write: Callable[[bytes], None], address: str) -> None:
        self._clock, self._link, self._write = entrance.clock, link, write
        self._voice = Voice()
        self._bare_lines = BareLines()
        self._awaiting_secret: Draft | None = None
        self.session = Session(entrance, self, address)

    def receive(self, message: bytes) -> None:
        try:
            draft = self._understand(as_edited(message.decode(errors="replace").removesuffix("\r")))
        except Refusal as refusal:
            self.session.refuse(refusal)
            return
        if not draft.missing():
            self.session.handle(draft.command(), draft)
        elif self.session.nick or draft.row.public:
            self._awaiting_secret = draft
            self._write(HIDE_INPUT + self._prompt(draft))
        else:
            self.session.refuse(Refusal("not_logged_in"))

    def refuse(self, refusal: Refusal) -> None:
        self._secret_given("")
        self.session.refuse(refusal)

    def reply(self, outcome: Reply | Refusal, tag: Draft | None) -> None:
        if tag is _BLANK_LINE:
            return
        voice = self._speaker()
        self._bare_lines.saw(outcome, self._clock.seconds())
        if not self.session.nick or (tag and tag.row is Leave.row and isinstance(outcome, Reply)):
            self._bare_lines = BareLines()
        if tag and tag.as_json and isinstance(outcome, Reply):
            lines = [msgspec.json.encode(outcome).decode()]
        else:
            lines = voice.reply(tag.row.name if tag else "", outcome)
        if isinstance(outcome, Refusal) and outcome.key in _NOT_AN_ANSWER:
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

    def _understand(self, line: str) -> Draft:
        draft = self._secret_given(line) or self._move_or_command(line.strip())
        # Undecodable bytes all look alike, so passwords that differ only in them would be equal.
        if "\N{REPLACEMENT CHARACTER}" in line and not issubclass(draft.row.command, Move):
            raise Refusal("bad_request", "encoding")
        return draft

    def _move_or_command(self, line: str) -> Draft:
        if not line.startswith("/") and (move := self._bare_lines.move(line, self._clock.seconds())):
            return move
        return parse(line) if line else _BLANK_LINE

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
        if Drawing in set(map(type, lines)) or not "".join(lines).isprintable():
            lines = [line.in_its_colours() if isinstance(line, Drawing) else printable(line) for line in lines]
        data = ("\r\n".join(lines) + "\r\n").encode()
        if self._awaiting_secret:
            data = _REVEAL + _WIPE_LINE + data + self._prompt(self._awaiting_secret)
        self._write(data)
