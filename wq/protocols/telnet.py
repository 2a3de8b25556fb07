"""Just enough telnet (RFC 854): commands are taken out of the input, and options are turned down.

`twisted.conch.telnet` raises on a stray 0xFF, which is all that a Latin-1 "ÿ" is.
"""

import re

IAC = 0xFF
HIDE_INPUT = b"\xff\xfb\x01"  # WILL ECHO: the client stops echoing, and the server never does.
SHOW_INPUT = b"\xff\xfc\x01"

_WILL, _WONT, _DO, _DONT = b"\xfb", b"\xfc", b"\xfd", b"\xfe"
_ECHO = b"\x01"

# Only a window size (0x1F) may hold a CR or LF. Anywhere else it ends the line, so that bytes which merely
# look like the start of a command never swallow the lines after them.
_PARAMETERS = rb"(?> \x1f (?:[^\xff] | \xff\xff){0,4} | (?:[^\xff\r\n] | \xff\xff){0,256} )"

_COMMAND = re.compile(
    rb"""\xff (?:
        (?P<verb>[\xfb-\xfe]) (?P<option>[^\r\n])
      | \xfa %b \xff\xf0                                    # a subnegotiation
      | (?P<split> (?:[\xfb-\xfe] | \xfa %b \xff?)? \Z)
      | [\xec-\xfa]
      | (?P<escaped>\xff)
    )"""
    % (_PARAMETERS, _PARAMETERS),
    re.VERBOSE,
)


class TelnetFilter:
    __slots__ = ("_unfinished", "answers")

    def __init__(self) -> None:
        self._unfinished = b""
        self.answers: dict[bytes, None] = {}

    def feed(self, data: bytes) -> bytes:
        """The text in `data`. What the peer is owed gathers in `answers`."""
        data, self._unfinished = self._unfinished + data, b""
        return _COMMAND.sub(self._take, data)

    def take_answers(self) -> bytes:
        answers, self.answers = self.answers, {}
        return b"".join(answers)

    def _take(self, command: re.Match[bytes]) -> bytes:
        if command["split"] is not None:
            self._unfinished = command[0]
        elif command["verb"] == _WILL:
            self.answers[b"\xff" + _DONT + command["option"]] = None
        elif command["verb"] == _DO and command["option"] != _ECHO:
            self.answers[b"\xff" + _WONT + command["option"]] = None
        return command["escaped"] or b""
