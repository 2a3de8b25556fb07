"""Accepts every challenge and answers from what it has learned: python duel_bot.py NICK PASSWORD [HOST [PORT]]"""

import sys
from contextlib import suppress
from typing import Any

from twisted.internet.task import react

from wq.client import Client, ConnectionDown, ServerError
from wq.domain.commands import Accept, Answer
from wq.domain.events import Challenged, DuelStarted


async def main(reactor: Any, nick: str, password: str, host: str = "127.0.0.1", port: str = "7420") -> None:
    client, learned = Client(reactor, host, int(port), int(port) + 1), dict[str, str]()
    await client.connect()
    with suppress(ServerError):  # The account may exist.
        await client.register(nick, password)
    await client.login(nick, password)
    async for event in client:
        with suppress(ServerError, ConnectionDown):  # The challenge or the duel may be over.
            if isinstance(event, Challenged):
                await client.request(Accept(event.from_))
            word = event.word if isinstance(event, DuelStarted) else None
            while word:
                verdict = await client.request(Answer(learned.get(word, word)))
                learned[word], word = verdict.expected or word, verdict.word


react(main, sys.argv[1:])
