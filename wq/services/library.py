"""Which words a player may ask for: the server's own, and the lists of their teachers."""

from collections.abc import Sequence
from typing import get_args

from attrs import frozen

from wq.catalogue import english_term
from wq.domain.accounts import Account
from wq.domain.commands import Topics
from wq.domain.refusal import Refusal
from wq.domain.replies import Topic, TopicList
from wq.domain.school.desk import Desk, OwnList, full_name, name_key, teacher_of
from wq.domain.school.messages import ListOfLists, Lists, ListSummary
from wq.domain.terms import Level
from wq.domain.words import Entry, Languages, Selection, WordList
from wq.services.lookups import own_account
from wq.services.session import Session, handles
from wq.services.shelf import Shelf
from wq.services.store.interface import Store

_MOST_TOPICS_SUGGESTED = 200


@frozen
class Source:
    """A selection, with the list that it is made from."""

    selection: Selection
    words: WordList

    @property
    def pool(self) -> Sequence[Entry]:
        return self.words.select(self.selection)

    @property
    def languages(self) -> Languages:
        """Of what is asked and of the answers."""
        first, second = self.words.select(Selection())[0].languages
        return (second, first) if self.selection.reverse else (first, second)

    def as_asked(self, entry: Entry) -> Entry:
        return self.words.reversed(entry) if self.selection.reverse else entry


class Library:
    def __init__(self, store: Store, words: WordList, shelf: Shelf) -> None:
        self._store, self._words, self._shelf = store, words, shelf
        self._everything = Source(Selection(), words)

    @handles(Topics)
    def topics(self, session: Session, command: Topics) -> TopicList:
        words = self._words
        return TopicList([Topic(name, len(words.select(Selection(topic=name)))) for name in words.topics])

    @handles(Lists)
    async def lists(self, session: Session, command: Lists) -> ListOfLists:
        within_reach = await self._lists_of(await own_account(self._store, session))
        return ListOfLists(
            [
                ListSummary(id, own.name, own.languages, own.words, own.levels, own.topics)
                for id, (own, _) in within_reach.items()
            ]
        )

    async def source(self, account: Account, wanted: Selection, needed: int) -> Source:
        """From a choice as it was typed, where a list and a topic are easily swapped.

        Refuses a choice that could never fill a game.
        """
        if wanted == self._everything.selection and not account.teacher:
            return self._everything
        lists = await self._lists_of(account) if wanted.list or wanted.topic else {}
        is_swapped = self._is_swapped(wanted, lists)
        list_name, topic = (wanted.topic, wanted.list) if is_swapped else (wanted.list, wanted.topic)
        list_id = _find(lists, list_name) if list_name else None
        if list_name and list_id is None:
            raise Refusal("no_list", name=list_name)
        words = await (self._shelf.own(list_id, *lists[list_id]) if list_id else self._dictionary_of(account))
        selection = Selection(wanted.level, english_term(topic) if topic else None, list_id, wanted.reverse)
        if selection.topic and not words.select(Selection(topic=selection.topic)):
            if selection.topic in get_args(Level) and selection.level:
                raise Refusal("bad_request", "levels")
            names = [own.name for own, _ in lists.values()]
            choices = [*get_args(Level), *words.topics[:_MOST_TOPICS_SUGGESTED], *names]
            raise Refusal("unknown_topic", typed=topic, choices=choices)
        if (wanted.level or topic or list_id) and len(words.select(selection)) < needed:
            raise Refusal("too_few_words", needed=needed)
        return Source(selection, words)

    def _is_swapped(self, wanted: Selection, lists: dict[str, tuple[OwnList, Desk]]) -> bool:
        """A lone name that is both a list and one of the server's topics stays what it was given as."""
        if wanted.list and wanted.topic:
            return not _find(lists, wanted.list) and bool(_find(lists, wanted.topic))
        name = wanted.list or wanted.topic or ""
        is_list, is_topic = bool(_find(lists, name)), english_term(name) in self._words.topics
        return is_topic and not is_list if wanted.list else is_list and not is_topic

    async def _dictionary_of(self, account: Account) -> WordList:
        """A teacher's own games, and so their class's rounds, also take the answers that they have accepted."""
        desk = await self._store.document(Desk, account.nick) if account.teacher else None
        return await self._shelf.extended(account.nick, self._words, desk) if desk else self._words

    async def _lists_of(self, account: Account) -> dict[str, tuple[OwnList, Desk]]:
        teachers = dict.fromkeys([*([account.nick] if account.teacher else []), *map(teacher_of, account.classes)])
        desks = {teacher: await self._store.document(Desk, teacher) or Desk() for teacher in teachers}
        return {
            full_name(teacher, own.name): (own, desk) for teacher, desk in desks.items() for own in desk.lists.values()
        }


def _find(lists: dict[str, tuple[OwnList, Desk]], typed: str) -> str | None:
    return next((id for id, (own, _) in lists.items() if name_key(typed) in (name_key(id), name_key(own.name))), None)
