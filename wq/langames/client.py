"""A player's end of the protocol."""

from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.endpoints import HostnameEndpoint, connectProtocol
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import LineReceiver
from twisted.python.failure import Failure

from wq.domain.langames import messages
from wq.domain.langames.messages import Refused, checked_message, numbered


class Client:
    """Subclass it and override the `on_` methods, which do nothing by default.

    A request returns at once, and its outcome is an event. It raises `ConnectionError` without a connection,
    `ValueError` if it would not fit one line, and `Refused` if it needs `index` and there is none.
    """

    index: int | None = None
    """This player's number, while at a table."""

    _transport: Any = None

    def connect(self, host: str, port: int) -> Deferred[None]:
        """The result fails if the server cannot be reached. Otherwise `on_connected` follows."""
        from twisted.internet import reactor  # Importing it chooses one, which the program may want to do first.

        if self._transport is not None:
            raise ConnectionError("already connected")
        connecting: Deferred[object] = connectProtocol(HostnameEndpoint(reactor, host, port), _Connection(self))
        return connecting.addCallback(lambda _: None)

    def close(self) -> None:
        """Hang up, which the others see as a withdrawal. `on_closed` follows."""
        if self._transport is not None:
            self._transport.loseConnection()

    def send(self, message: bytes) -> None:
        """Send one line as it is."""
        if self._transport is None:
            raise ConnectionError("not connected")
        self._transport.write(checked_message(message) + messages.LINE_END)

    def join(self, nick: str) -> None:
        """Sign up at the open table."""
        self.send(messages.BARE_JOIN + nick.encode())

    def move(self, move: bytes) -> None:
        """Send everyone at the table, oneself included, up to `LONGEST_MOVE` bytes without a line feed."""
        self.send(self._signed(messages.MOVE) + move)

    def end_turn(self, following: int) -> None:
        """Give one's turn to the player with that number."""
        self.send(numbered(messages.END_TURN, following))

    def ask_players(self) -> None:
        """`on_players` follows."""
        self.send(messages.ASK_PLAYERS)

    def ask_rules(self) -> None:
        """`on_rules` follows."""
        self.send(numbered(messages.ASK_RULES, self.index or 0))

    def withdraw(self) -> None:
        """Leave the table and stay connected, free to join another."""
        self.send(self._signed(messages.WITHDRAW))
        self.index = None

    def close_sign_up(self) -> None:
        """For the first player: let nobody else join this table."""
        self.send(messages.CLOSE_SIGN_UP)

    def start_game(self) -> None:
        """For the first player: close the sign-up and have the first turn given."""
        self.send(messages.START)

    def on_connected(self) -> None:
        """The server has accepted the connection."""

    def on_joined(self, number: int) -> None:
        """This player has a seat, and `index` is `number`."""

    def on_move(self, number: int, move: bytes) -> None:
        """A player moved, maybe this one. The server does not check that it was their turn."""

    def on_turn(self, number: int) -> None:
        """It is that player's turn. The first time, the game has started."""

    def on_players(self, nicks: list[str]) -> None:
        """The nicks by number, with those who withdrew."""

    def on_rules(self, rules: str) -> None:
        """The game's options, separated by `|`."""

    def on_withdrawn(self, number: int) -> None:
        """Another player withdrew or lost the connection."""

    def on_game_over(self) -> None:
        """The last round has ended."""

    def on_refused(self, reason: str) -> None:
        """The server refused one of this client's messages."""

    def on_other(self, message: bytes) -> None:
        """A line that is none of the above, such as the hosting program's own."""

    def on_closed(self) -> None:
        """The connection is gone."""

    def _signed(self, kind: bytes) -> bytes:
        if self.index is None:
            raise Refused("not_joined")
        return numbered(kind, self.index)


class _Connection(LineReceiver):
    delimiter = b"\n"
    MAX_LENGTH = messages.LONGEST_MESSAGE + len(b"\r")
    transport: Any

    def __init__(self, client: Client) -> None:
        self._client = client

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self._client._transport = self.transport

    def lineReceived(self, line: bytes) -> None:
        client, message = self._client, line.removesuffix(b"\r")
        kind, body = messages.split(message)
        is_number = len(body) == 1 and body.isdigit()
        match kind:
            case messages.MOVED if body[:1].isdigit():
                client.on_move(int(body[:1]), body[1:])
            case messages.TURN if is_number:
                client.on_turn(int(body))
            case messages.CONNECTED:
                client.on_connected()
            case messages.JOINED if is_number:
                client.index = int(body)
                client.on_joined(client.index)
            case messages.WITHDRAWN if is_number:
                client.on_withdrawn(int(body))
            case messages.PLAYERS:
                client.on_players(body.decode(errors="replace").split("|") if body else [])
            case messages.RULES:
                client.on_rules(body.decode(errors="replace"))
            case messages.GAME_OVER:
                client.on_game_over()
            case messages.REFUSED:
                client.on_refused(body.decode(errors="replace"))
            case _:
                client.on_other(message)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._client._transport = self._client.index = None
        self._client.on_closed()
