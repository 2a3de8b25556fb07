"""The wire's vocabulary. A message is a letter, `$` and a body, and stays bytes: the protocol names no encoding."""

import re
from typing import Literal

MOST_PLAYERS = 10
"""A player's number is one digit."""

LONGEST_MOVE = 64 * 1024
LONGEST_MESSAGE = len(b"m$0") + LONGEST_MOVE
LONGEST_NICK = 64
LONGEST_RULES = 4096
LINE_END = b"\r\n"

# From a client.
JOIN, BARE_JOIN = b"i$", b"$"
MOVE, END_TURN, WITHDRAW = b"m$", b"s$", b"x$"
ASK_PLAYERS, ASK_RULES = b"e$", b"r$"
CLOSE_SIGN_UP, START = b"f$", b"p$"

# From the server. The last two are additions, under letters that the original protocol leaves unused.
CONNECTED, JOINED = b"c$", b"a$"
MOVED, TURN, WITHDRAWN = b"n$", b"t$", b"b$"
PLAYERS, RULES = b"l$", b"o$"
REFUSED, GAME_OVER = b"k$", b"z$"

Reason = Literal[
    "bad_message",
    "too_long",
    "bad_nick",
    "already_joined",
    "not_joined",
    "not_your_number",
    "not_your_turn",
    "no_such_player",
    "not_first_player",
    "already_started",
    "no_players",
]

_NICK = re.compile(rb"[^|\x00-\x1f\x7f]{1,%d}" % LONGEST_NICK)


class Refused(Exception):
    """A request that the rules do not allow. Nothing has changed."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


def split(message: bytes) -> tuple[bytes, bytes]:
    """The kind, with its `$`, and the body."""
    letter, dollar, body = message.partition(b"$")
    return letter + dollar, body


def numbered(kind: bytes, number: int) -> bytes:
    return b"%b%d" % (kind, number)


def number_in(digit: bytes) -> int:
    if len(digit) != 1 or not digit.isdigit():
        raise Refused("bad_message")
    return int(digit)


def checked_nick(nick: bytes) -> bytes:
    """A `|` would read as two names in the list of players, and control characters would reach others' screens."""
    if not _NICK.fullmatch(nick) or nick.isspace():
        raise Refused("bad_nick")
    return nick


def checked_message(message: bytes) -> bytes:
    """For what a program is about to send. Raises `ValueError`."""
    if b"\n" in message:
        raise ValueError("a message is one line, and cannot contain a line feed")
    if len(message) > LONGEST_MESSAGE:
        raise ValueError(f"a message has at most {LONGEST_MESSAGE} bytes, and a move {LONGEST_MOVE}")
    return message


def refusal(reason: Reason) -> bytes:
    return REFUSED + reason.encode()
