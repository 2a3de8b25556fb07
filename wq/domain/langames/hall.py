"""All the tables of a relay: who sits where, who may say what, and who hears it."""

from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Generic, TypeVar

from wq.domain.langames import messages
from wq.domain.langames.messages import Refused, number_in, numbered
from wq.domain.langames.options import Options
from wq.domain.langames.table import News, Table

C = TypeVar("C", bound=Hashable)

Mail = list[tuple[Sequence[C], bytes]]
"""Messages in order, each with its recipients."""


class Hall(Generic[C]):
    """A client is any value that stands for a connection. It belongs to no table until it joins.

    A table keeps the `options` that held when its first player joined.
    """

    def __init__(self, options: Options, random: Random) -> None:
        self.options = options
        self.tables: dict[Table, dict[int, C]] = {}
        """The tables that have players, oldest first, with their clients by number."""
        self._random = random
        self._seats: dict[C, tuple[Table, int]] = {}
        self._handlers: dict[bytes, Callable[[C, bytes], Mail[C]]] = {
            messages.JOIN: self._join,
            messages.BARE_JOIN: self._join,
            messages.MOVE: self._move,
            messages.END_TURN: self._end_turn,
            messages.WITHDRAW: self._withdraw,
            messages.ASK_PLAYERS: self._list_players,
            messages.ASK_RULES: self._tell_rules,
            messages.CLOSE_SIGN_UP: self._close_sign_up,
            messages.START: self._start,
        }

    def is_seated(self, client: C) -> bool:
        return client in self._seats

    def receive(self, client: C, message: bytes) -> Mail[C]:
        kind, body = messages.split(message)
        try:
            if len(message) > messages.LONGEST_MESSAGE:
                raise Refused("too_long")
            if kind not in self._handlers:
                raise Refused("bad_message")
            return self._handlers[kind](client, body)
        except Refused as refused:
            return [([client], messages.refusal(refused.reason))]

    def leave(self, client: C) -> Mail[C]:
        """Withdraws the client, if it is at a table."""
        if client not in self._seats:
            return []
        table, number = self._seats.pop(client)
        del self.tables[table][number]
        if not self.tables[table]:
            del self.tables[table]
        return self.announce(table, table.withdraw(number))

    def announce(self, table: Table, news: News) -> Mail[C]:
        everyone = list(self.tables.get(table, {}).values())
        return [(everyone, message) for message in news]

    def open_table(self) -> Table:
        """Where a newcomer would sit. A fresh table is kept only once someone does."""
        newest = next(reversed(self.tables), None)
        return Table(self.options, self._random) if newest is None or newest.is_closed else newest

    def _join(self, client: C, nick: bytes) -> Mail[C]:
        if client in self._seats:
            raise Refused("already_joined")
        table = self.open_table()
        number, news = table.join(nick)
        self._seats[client] = table, number
        self.tables.setdefault(table, {})[number] = client
        # Those who left are still in the list of names, so the newcomer has to hear of it too.
        welcome = [numbered(messages.JOINED, number), *(numbered(messages.WITHDRAWN, gone) for gone in table.withdrawn)]
        return [*(([client], message) for message in welcome), *self.announce(table, news)]

    def _move(self, client: C, body: bytes) -> Mail[C]:
        """Also out of turn and before the start: what a move means is the game's business."""
        return self.announce(self._table_of_sender(client, body[:1]), [messages.MOVED + body])

    def _end_turn(self, client: C, digit: bytes) -> Mail[C]:
        table, number = self._seat(client)
        return self.announce(table, table.end_turn(number, number_in(digit)))

    def _withdraw(self, client: C, digit: bytes) -> Mail[C]:
        self._table_of_sender(client, digit)
        return self.leave(client)

    def _list_players(self, client: C, _: bytes) -> Mail[C]:
        return [([client], messages.PLAYERS + b"|".join(self._table_in_view(client).nicks))]

    def _tell_rules(self, client: C, _: bytes) -> Mail[C]:
        """The answer goes to whoever asked, whichever number they gave."""
        return [([client], messages.RULES + self._table_in_view(client).options.rules.encode())]

    def _close_sign_up(self, client: C, _: bytes) -> Mail[C]:
        table = self._table_led_by(client)
        return self.announce(table, table.close_sign_up())

    def _start(self, client: C, _: bytes) -> Mail[C]:
        table = self._table_led_by(client)
        return self.announce(table, table.start())

    def _seat(self, client: C) -> tuple[Table, int]:
        if client not in self._seats:
            raise Refused("not_joined")
        return self._seats[client]

    def _table_in_view(self, client: C) -> Table:
        return self._seats[client][0] if client in self._seats else self.open_table()

    def _table_of_sender(self, client: C, claimed: bytes) -> Table:
        table, number = self._seat(client)
        if number_in(claimed) != number:
            raise Refused("not_your_number")
        return table

    def _table_led_by(self, client: C) -> Table:
        table, number = self._seat(client)
        if number != table.present[0]:
            raise Refused("not_first_player")
        return table
