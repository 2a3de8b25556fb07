"""Word chain: each word starts with the last letter of the one before, and scores a point a letter.

    python examples/word_chain.py anna --serve     host a game, and play in it
    python examples/word_chain.py bob              join it

The relay knows nothing of words. Every client applies the same rules to the same moves, so all agree on the score.
Whether a word exists is left to the players' honour.
"""

import argparse
import sys
import unicodedata
from collections import Counter
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.error import CannotListenError, ConnectError, DNSLookupError
from twisted.internet.protocol import connectionDone
from twisted.internet.stdio import StandardIO
from twisted.internet.task import react
from twisted.protocols.basic import LineReceiver
from twisted.python.failure import Failure

from wq.langames import Client, Server

HELLO = b"!"
"""The relay does not announce newcomers, so each makes this move."""

REFUSALS = {
    "bad_nick": "A nick has up to 64 bytes, and no |.",
    "not_first_player": "Only the first player can start the game.",
}


class Player(Client):
    def __init__(self, nick: str) -> None:
        self.nick = nick
        self.finished: Deferred[None] = Deferred()
        self.nicks: dict[int, str] = {}
        self.words: list[str] = []
        self.scores: Counter[int] = Counter()
        self.gone: set[int] = set()
        self.turn: int | None = None
        self.may_move = False

    @property
    def next_letter(self) -> str:
        return plain(self.words[-1][-1])

    def typed(self, line: str) -> None:
        word = line.strip().lower()
        if self.turn is None:
            self.start_game()
        elif not self.may_move:
            say("Wait for your turn.")
        elif word and (fault := self.fault_of(word)):
            say(f"{fault} Try again.")
        else:
            self.may_move = False
            self.move(word.encode())
            self.end_turn(min(self.nicks, key=lambda number: (number <= (self.index or 0), number)))

    def fault_of(self, word: str) -> str:
        if not (word.isalpha() and 2 <= len(word) <= 30):
            return "A word has 2 to 30 letters."
        if self.words and plain(word[0]) != self.next_letter:
            return f"It must start with {self.next_letter}."
        return "That word has been used." if word in self.words else ""

    def name(self, number: int) -> str:
        return self.nicks.get(number, f"Player {number}")

    def on_connected(self) -> None:
        self.join(self.nick)

    def on_joined(self, number: int) -> None:
        self.ask_rules()
        self.move(HELLO)

    def on_rules(self, rules: str) -> None:
        say(f"Rules: {rules.replace('|', ', ') or 'none given'}. Ctrl-D leaves.")

    def on_players(self, nicks: list[str]) -> None:
        self.nicks = dict(enumerate(nicks))
        if self.turn is None:
            present = [nick for number, nick in self.nicks.items() if number not in self.gone]
            say(f"At the table: {', '.join(present)}. The game starts when {present[0]} presses Enter.")

    def on_move(self, number: int, move: bytes) -> None:
        word = move.decode(errors="replace")
        if move == HELLO:
            self.ask_players()
        elif number == self.turn and self.fault_of(word):
            say(f"{self.name(number)} passes.")
        elif number == self.turn:
            self.words.append(word)
            self.scores[number] += len(word)
            say(f"{self.name(number)}: {word} (+{len(word)})")

    def on_turn(self, number: int) -> None:
        self.turn, self.may_move = number, number == self.index
        if self.may_move:
            wanted = f"a word that starts with {self.next_letter}" if self.words else "any word"
            say(f"Your turn: {wanted}, or Enter to pass.")
        else:
            say(f"Waiting for {self.name(number)}.")

    def on_withdrawn(self, number: int) -> None:
        self.gone.add(number)
        if number in self.nicks:
            say(f"{self.name(number)} has left.")
            self.ask_players()

    def on_game_over(self) -> None:
        ranking = sorted(self.nicks.keys() - self.gone, key=lambda number: (-self.scores[number], number))
        say("Game over: " + ", ".join(f"{self.name(number)} {self.scores[number]}" for number in ranking))
        self.close()

    def on_refused(self, reason: str) -> None:
        say(REFUSALS.get(reason, f"Refused: {reason}."))
        if self.index is None:
            self.close()

    def on_closed(self) -> None:
        say("Disconnected.")
        self.finished.callback(None)


class Keyboard(LineReceiver):
    delimiter = b"\n"

    def __init__(self, player: Player) -> None:
        self.player = player

    def lineReceived(self, line: bytes) -> None:
        if self.player.index is not None:
            self.player.typed(line.decode(errors="replace"))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.player.close()


def plain(letter: str) -> str:
    """Without its accent, or "città" would end the chain."""
    return unicodedata.normalize("NFD", letter)[0]


def say(text: str) -> None:
    print(text, flush=True)


async def play(reactor: Any, flags: argparse.Namespace) -> None:
    player, port = Player(flags.nick), flags.port
    try:
        if flags.serve:
            server = Server(port, host=flags.host, rules=f"word chain|rounds={flags.rounds}", total_rounds=flags.rounds)
            server.start()
            port = server.port
            say(f"Hosting on {flags.host} port {port}.")
        await player.connect(flags.host, port)
    except (CannotListenError, ConnectError, DNSLookupError, ValueError) as error:
        sys.exit(f"word_chain: {error}")
    StandardIO(Keyboard(player))
    await player.finished


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("nick")
    parser.add_argument("--serve", action="store_true", help="host the game too")
    parser.add_argument("--host", default="127.0.0.1", help="the host's IP address [127.0.0.1]")
    parser.add_argument("--port", type=int, default=7423, help="[7423]")
    parser.add_argument("--rounds", type=int, default=3, help="with --serve [3]")
    react(play, [parser.parse_args()])
