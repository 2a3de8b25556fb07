"""Turning messages into lines for one reader. The wording of each kind is registered by topic."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, get_type_hints

import attrs

from wq.catalogue import MESSAGES, explain, say, term
from wq.domain.events import Challenged, Event
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.domain.school.desk import short_name
from wq.domain.terms import Language
from wq.domain.words import Selection
from wq.text.layout import table

Lines = list[str]
W = TypeVar("W", bound=Callable[["Voice", Any], Lines])

_WORDINGS: dict[type, Callable[["Voice", Any], Lines]] = {}


def wording(render: W) -> W:
    """Register `render` for the type of its `message` parameter."""
    _WORDINGS[get_type_hints(render)["message"]] = render
    return render


@attrs.define
class Voice:
    """A message with no wording of its own is one catalogue line, filled in with its fields."""

    language: Language = "en"
    duel_words: int = 0
    is_typing: bool = False
    pupils_done: int | None = None

    def reply(self, command_name: str, outcome: Reply | Refusal) -> Lines:
        if isinstance(outcome, Refusal):
            return [explain(self.language, outcome)]
        return self._lines(outcome, f"done.{command_name}")

    def event(self, event: Event) -> Lines:
        return self._lines(event, f"event.{event.name}")

    def say(self, key: str, /, **details: object) -> str:
        return say(self.language, f"text.{key}", **details)

    def label(self, key: str) -> str:
        return say(self.language, f"label.{key}")

    def term(self, english: str) -> str:
        return term(self.language, english)

    def language_name(self, code: str) -> str:
        return MESSAGES[self.language].get(f"language.{code}", code)

    def choice(self, words: Selection | Challenged) -> list[str]:
        """What sets these words apart from the usual."""
        named = (words.level, words.topic, words.list and short_name(words.list), words.reverse and "reverse")
        return [self.term(each) for each in named if each]

    def table(self, labels: str, rows: Iterable[Sequence[object]]) -> Lines:
        return table([self.label(key) for key in labels.split()], rows)

    def _lines(self, message: Any, key: str) -> Lines:
        if render := _WORDINGS.get(type(message)):
            return render(self, message)
        return [say(self.language, key, **attrs.asdict(message, recurse=False))]
