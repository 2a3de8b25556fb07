"""Choosing what to practise, and saying how it is going."""

from contextlib import suppress
from inspect import isawaitable

from attrs import frozen
from twisted.internet.interfaces import IReactorTime

from wq.domain.accounts import Account
from wq.domain.commands import Leave
from wq.domain.practice.deck import Card, Deck, card_key
from wq.domain.practice.messages import Practice, PracticePlan, Statistics, Stats
from wq.domain.practice.rules import PracticeSession, Question
from wq.domain.refusal import Refusal
from wq.domain.vocabulary import DUEL_GAMES
from wq.domain.words import Entry, Languages, Selection, WordList
from wq.services.dealer import Dealer
from wq.services.ids import new_id
from wq.services.library import Library, Source
from wq.services.lookups import own_account, require_no_round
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
        require_no_round(self._matches, session.nick)
        account = await own_account(self._store, session)
        deck = await self._deck(account.nick)
        due, _ = deck.by_urgency(self._clock.seconds())
        return deck.statistics([card for card, _ in await self._askable(account, due)])

    @handles(Practice)
    async def practise(self, session: Session, command: Practice) -> PracticePlan:
        account = await own_account(self._store, session)
        self._matches.require_free(account.nick)
        wanted = Selection(command.level, command.topic, command.list, command.reverse)
        source = await self._library.source(account, wanted, needed=1)
        if self._matches.game_of(session.nick) == PracticeSession.name:
            # Its answers must be in the deck, or the same words would come again.
            left = self._matches.leave(session, Leave())
            if isawaitable(left):
                await left
        questions, plan = await self._choose(account, source, await self._deck(account.nick))
        if not questions:
            raise Refusal("too_few_words", needed=1)
        await own_account(self._store, session)
        game = PracticeSession(new_id(), account.nick, questions)
        self._matches.advance(self._matches.open(game), lambda now: game.reconnect(account.nick, now))
        return plan

    async def _choose(self, account: Account, source: Source, deck: Deck) -> tuple[list[Question], PracticePlan]:
        """Words that are due, then new ones, then the next to be due.

        A session has one pair of languages. If the most overdue word has another than `source`, it is only a review.
        """
        due_cards, later_cards = deck.by_urgency(self._clock.seconds())
        due = await self._reviews(account, source.selection, due_cards, SESSION_WORDS)
        if due and due[0].entry.languages != source.languages:
            return due, PracticePlan(len(due), 0)
        new = await self._new(source, deck, SESSION_WORDS - len(due))
        room = SESSION_WORDS - len(due) - len(new)
        early = await self._reviews(account, source.selection, later_cards, room, source.languages) if room else []
        return [*due, *new, *early], PracticePlan(len(due), len(new))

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

    async def _reviews(
        self, account: Account, wanted: Selection, cards: list[Card], most: int, languages: Languages | None = None
    ) -> list[Question]:
        """The first of `cards` that fit, in `languages` or else in those of the very first."""
        found = [
            (card, entry)
            for card, entry in await self._askable(account, [card for card in cards if _is_from(wanted, card)])
            if wanted.level in (None, entry.level) and wanted.topic in (None, entry.topic)
        ]
        found = [(card, entry) for card, entry in found if entry.languages == (languages or found[0][1].languages)]
        entries = await self._dealer.translated([entry for _, entry in found[:most]])
        return [Question(entry, card.list, card.reverse) for (card, _), entry in zip(found, entries, strict=False)]

    async def _askable(self, account: Account, cards: list[Card]) -> list[tuple[Card, Entry]]:
        """Those whose list the player can still reach, and still has the word."""
        lists: dict[str | None, WordList] = {}
        for name in {card.list for card in cards}:
            with suppress(Refusal):
                lists[name] = (await self._library.source(account, Selection(list=name), needed=0)).words
        return [
            (card, entry)
            async for card in in_turns(self._clock, cards, per_turn=250)
            if card.list in lists and (entry := lists[card.list].find(card.word, card.expected, card.reverse))
        ]

    async def _new(self, source: Source, deck: Deck, most: int) -> list[Question]:
        def unless_known(entry: Entry) -> Entry | None:
            asked = source.as_asked(entry)
            return None if card_key(asked.word, selection.list, selection.reverse) in deck.cards else asked

        selection = source.selection
        drawn = await self._dealer.draw(source.pool, most, unless_known)
        return [Question(entry, selection.list, selection.reverse) for entry in drawn]


def _is_from(wanted: Selection, card: Card) -> bool:
    """With no choice of words every list counts, and with no choice at all both directions."""
    if wanted == Selection():
        return True
    return card.reverse == wanted.reverse and (card.list == wanted.list or wanted == Selection(reverse=True))
