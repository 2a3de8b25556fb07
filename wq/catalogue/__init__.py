"""Every message for people, in English and Italian."""

import difflib
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import get_args

from wq.domain.refusal import Refusal
from wq.domain.terms import Language

_LONGEST_QUOTE = 120


def _read(language: Language) -> dict[str, str]:
    sections = tomllib.loads((files(__name__) / f"{language}.toml").read_text(encoding="utf-8"))
    return {f"{section}.{key}": text for section, texts in sections.items() for key, text in texts.items()}


MESSAGES: Mapping[Language, Mapping[str, str]] = {language: _read(language) for language in get_args(Language)}


def say(language: Language, key: str, /, **details: object) -> str:
    return MESSAGES[language][key].format_map(details)


def term(language: Language, english: str) -> str:
    """The name of a level, topic or mode. One that the catalogue lacks is shown as it is."""
    return MESSAGES[language].get(f"term.{english}", english)


def english_term(typed: str) -> str:
    """The reverse of `term`, for any language and case."""
    folded = typed.casefold()
    return _english_terms().get(folded, folded)


def explain(language: Language, refusal: Refusal) -> str:
    """A refusal's `choices` detail adds a "did you mean" for its `typed` one."""
    details = {name: _quoted(language, detail) for name, detail in refusal.details.items() if name != "choices"}
    message = say(language, refusal.key, **details)
    choices = refusal.details.get("choices")
    if isinstance(choices, Iterable):
        for guess in difflib.get_close_matches(details["typed"].casefold(), choices, n=1):
            message += " " + say(language, "text.did_you_mean", guess=guess)
    return message


def _quoted(language: Language, detail: object) -> str:
    """A dictionary is our own text in each language. Anything else may be a player's, of any length."""
    return str(detail[language]) if isinstance(detail, dict) else str(detail)[:_LONGEST_QUOTE]


@cache
def _english_terms() -> dict[str, str]:
    return {
        text.casefold(): key.removeprefix("term.")
        for messages in MESSAGES.values()
        for key, text in messages.items()
        if key.startswith("term.")
    }
