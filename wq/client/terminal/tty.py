"""The real terminal: keys in, pictures out."""

import curses
import os
import re
import select
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby

from twisted.internet.interfaces import IReadDescriptor
from twisted.python.failure import Failure
from zope.interface import implementer

from wq.client.terminal.canvas import Picture, Style

_NAMED_KEYS: dict[int | str, str] = {
    curses.KEY_UP: "up",
    curses.KEY_DOWN: "down",
    curses.KEY_LEFT: "left",
    curses.KEY_RIGHT: "right",
    curses.KEY_HOME: "home",
    curses.KEY_END: "end",
    curses.KEY_PPAGE: "page-up",
    curses.KEY_NPAGE: "page-down",
    curses.KEY_ENTER: "enter",
    curses.KEY_BACKSPACE: "backspace",
    curses.KEY_DC: "delete",
    curses.KEY_BTAB: "back-tab",
    curses.KEY_F2: "f2",
    curses.KEY_F3: "f3",
    curses.KEY_F4: "f4",
    **{chr(ord(letter) - 96): f"ctrl-{letter}" for letter in "acelnuwy"},
    "\n": "enter",
    "\r": "enter",
    "\t": "tab",
    "\x1b": "escape",
    "\x7f": "backspace",
    "\b": "backspace",
    # PuTTY's, which calls itself an xterm.
    "\x1b[1~": "home",
    "\x1b[4~": "end",
    "\x1b[12~": "f2",
    "\x1b[13~": "f3",
    "\x1b[14~": "f4",
}
_LOOKS: dict[Style, tuple[int, int | None]] = {
    "plain": (curses.A_NORMAL, None),
    "dim": (curses.A_DIM, None),
    "bold": (curses.A_BOLD, None),
    "selected": (curses.A_REVERSE, None),
    "banner": (curses.A_REVERSE | curses.A_BOLD, curses.COLOR_CYAN),
    "accent": (curses.A_BOLD, curses.COLOR_CYAN),
    "good": (curses.A_NORMAL, curses.COLOR_GREEN),
    "bad": (curses.A_BOLD, curses.COLOR_RED),
    "warning": (curses.A_BOLD, curses.COLOR_YELLOW),
}
_ASCII = str.maketrans("┌┐└┘─│█░●○♥·✓✗↑↓←→…\u0300\u0301", "++++-|#-*o*.+x^v<>.''")
_SEQUENCE_OR_CHARACTER = re.compile(r"\x1b(?:\[\[?[\d;]*|O)[@-~]|.", re.DOTALL)


@implementer(IReadDescriptor)
class Tty:
    """Use it in a `with`, which restores the terminal however that ends."""

    def __init__(self, on_key: Callable[[str], None], on_hangup: Callable[[], object]) -> None:
        self._on_key, self._on_hangup = on_key, on_hangup

    def __enter__(self) -> "Tty":
        os.environ.setdefault("ESCDELAY", "15")
        self._window = curses.initscr()
        curses.raw()
        curses.noecho()
        self._window.keypad(True)
        self._window.nodelay(True)
        self._attributes = _attributes()
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(curses.error):  # The terminal may be gone.
            curses.endwin()

    def size(self) -> tuple[int, int]:
        return self._window.getmaxyx()

    def resize(self) -> None:
        with suppress(OSError, curses.error):
            columns, rows = os.get_terminal_size()
            curses.resizeterm(rows, columns)
            self._window.clear()

    def paint(self, picture: Picture) -> None:
        window = self._window
        window.erase()
        for row, column, text, style in picture.runs:
            if window.encoding.lower() != "utf-8":
                text = unicodedata.normalize("NFD", text).translate(_ASCII).encode("ascii", "replace").decode()
            with suppress(curses.error):  # Writing the last cell counts as an error.
                window.addstr(row, column, text, self._attributes[style])
        with suppress(curses.error):  # Not every terminal can hide its cursor.
            window.move(*picture.cursor or (0, 0))
            curses.curs_set(picture.cursor is not None)
        with suppress(curses.error):  # The terminal may be gone.
            window.refresh()

    def fileno(self) -> int:
        return sys.stdin.fileno()

    def logPrefix(self) -> str:
        return "tty"

    def doRead(self) -> None:
        for key in self._keys():
            if key == "ctrl-l":
                self._window.clear()
            self._on_key(key)
        hangups = select.poll()
        hangups.register(self, select.POLLHUP)
        if hangups.poll(0):
            self._on_hangup()

    def connectionLost(self, reason: Failure) -> None:
        self._on_hangup()

    def _keys(self) -> Iterator[str]:
        for pressed in self._pressed():
            if pressed in _NAMED_KEYS:
                yield _NAMED_KEYS[pressed]
            elif isinstance(pressed, str) and pressed.isprintable():
                yield pressed

    def _pressed(self) -> Iterator[int | str]:
        """A sequence that curses does not know is kept whole, or it would act as Esc and then be typed."""
        read: list[int | str] = []
        with suppress(curses.error, ValueError):  # Nothing is left.
            while True:
                read.append(self._window.get_wch())
        for is_text, run in groupby(read, lambda each: isinstance(each, str)):
            keys = list(run)
            yield from _SEQUENCE_OR_CHARACTER.findall("".join(map(str, keys))) if is_text else keys


def _attributes() -> dict[Style, int]:
    attributes = {style: attribute for style, (attribute, _) in _LOOKS.items()}
    if curses.has_colors() and not os.environ.get("NO_COLOR"):
        with suppress(curses.error):
            curses.start_color()
            curses.use_default_colors()
            for pair, (style, (_, colour)) in enumerate(_LOOKS.items(), 1):
                if colour is not None:
                    curses.init_pair(pair, colour, -1)
                    attributes[style] |= curses.color_pair(pair)
    return attributes
