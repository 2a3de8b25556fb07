"""Which words a player may ask for."""

from collections.abc import Sequence
from typing import get_args

from wq.catalogue import english_term
from wq.domain.commands import Topics
from wq.domain.refusal import Refusal
from wq.domain.replies import Topic, TopicList
from wq.domain.terms import Level
from wq.domain.words import Entry, Selection, WordList
from wq.services.session import Session, handles


class Library:
    def __init__(self, words: WordList) -> None:
        self._words = words

    @handles(Topics)
    def topics(self, session: Session, command: Topics) -> TopicList:
        return TopicList([Topic(name, len(self.entries(Selection(topic=name)))) for name in self._words.topics])

    def selection(self, level: Level | None, topic: str | None, needed: int) -> Selection:
        """Refuses a choice that could never fill a game."""
        selection = Selection(level, english_term(topic) if topic else None)
        if selection.topic and selection.topic not in self._words.topics:
            raise Refusal("unknown_topic", typed=topic, choices=[*get_args(Level), *self._words.topics])
        if (level or topic) and len(self.entries(selection)) < needed:
            raise Refusal("too_few_words", needed=needed)
        return selection

    def entries(self, selection: Selection) -> Sequence[Entry]:
        return self._words.select(selection)
