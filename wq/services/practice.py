"""Choosing what to practise, and saying how it is going."""

from contextlib import suppress
from itertools import takewhile

from attrs import frozen
from twisted.internet.interfaces import IReactorTime

from wq.domain.accounts import Account
from wq.domain.practice.deck import Card, Deck, card_key
from wq.domain.practice.messages import Practice, PracticePlan, Statistics, Stats
from wq.domain.practice.rules import PracticeSession
from wq.domain.refusal import Refusal
from wq.domain.vocabulary import DUEL_GAMES
from wq.domain.words import Entry, Selection
from wq.services.dealer import Dealer
from wq.services.ids import new_id
from wq.services.library import Library, Source
from wq.services.lookups import own_account
from wq.services.matches import Matches
from wq.services.session import Session, handles
from wq.services.store.interface import Store
from wq.services.turns import in_turns

SESSION_WORDS = 10
MOST_GAMES_TAKEN_IN = 500


@frozen
class Coach:
    _clock: IReactorTime
    _store: Store
    _matches: Matches
    _library: Library
    _dealer: Dealer

    @handles(Stats)
    async def stats(self, session: Session, command: Stats) -> Statistics:
        return (await self._deck(session.nick)).statistics(self._clock.seconds())

    @handles(Practice)
    async def practise(self, session: Session, command: Practice) -> PracticePlan:
        """Words that are due come first, then new ones, and if there are none of those, the next to be due."""
        account = await own_account(self._store, session)
        self._matches.require_free(account.nick)
        source = await self._library.source(
            account, Selection(command.level, command.topic, command.list, command.reverse), 1
        )
        deck = await self._deck(account.nick)
        cards, now = deck.by_urgency(command.reverse), self._clock.seconds()
        due = await self._entries(account, source, [card for card in cards if card.due <= now], SESSION_WORDS)
        new = await self._new(source, deck, SESSION_WORDS - len(due))
        early = await self._entries(
            account, source, [card for card in cards if card.due > now], SESSION_WORDS - len(due) - len(new)
        )
        if not (due or new or early):
            raise Refusal("too_few_words", needed=1)
        await own_account(self._store, session)
        game = PracticeSession(new_id(), account.nick, [*due, *new, *early], command.reverse)
        self._matches.advance(self._matches.open(game), lambda now: game.reconnect(account.nick, now))
        return PracticePlan(len(due), len(new))

    async def _deck(self, nick: str) -> Deck:
        """The stored deck is a checkpoint, which the games played since bring up to date."""
        deck = await self._store.document(Deck, nick) or Deck()
        games = await self._store.history(nick, MOST_GAMES_TAKEN_IN, *DUEL_GAMES, "practice", after=deck.latest)
        async for result in in_turns(self._clock, games[::-1], per_turn=10):
            deck.take_in(result, nick)
        if games:
            deck.trim()
            with suppress(Refusal):  # It can be worked out again.
                await self._store.update_document(Deck, nick, lambda _: deck)
        return deck

    async def _entries(
        self, account: Account, source: Source, cards: list[Card], most: int
    ) -> list[tuple[Entry, str | None]]:
        """With no choice of words, cards of every list that the player can still reach."""
        wanted = source.selection
        is_open = wanted == Selection(reverse=wanted.reverse)
        sources: dict[str | None, Source | None] = {wanted.list: source}
        found: list[tuple[Entry, str | None]] = []
        for card in takewhile(lambda _: len(found) < most, cards):
            if is_open and card.list not in sources:
                sources[card.list] = None
                with suppress(Refusal):
                    sources[card.list] = await self._library.source(account, Selection(list=card.list), 0)
            origin = sources.get(card.list)
            entry = origin.words.find(card.word, card.expected, card.reverse) if origin else None
            if entry and wanted.level in (None, entry.level) and wanted.topic in (None, entry.topic):
                found.append((entry, card.list))
        return found

    async def _new(self, source: Source, deck: Deck, most: int) -> list[tuple[Entry, str | None]]:
        def unless_known(entry: Entry) -> Entry | None:
            asked = source.as_asked(entry)
            return None if card_key(asked.word, selection.list, selection.reverse) in deck.cards else asked

        selection = source.selection
        return [(entry, selection.list) for entry in await self._dealer.draw(source.pool, most, unless_known)]
