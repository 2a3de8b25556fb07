"""Parting the translations that share a cell."""

import re

from wq.domain.judging import NOTE, is_one_phrase

_BETWEEN = re.compile(r"[,;/|\t\n]")
_BETWEEN_PHRASES = re.compile(r"[;/|\t\n]")
_ALL_BUT_SLASH = re.compile(r"([,;|\t\n])")
_OPTIONAL_LETTERS = re.compile(r"(?<=\w)\((\w{1,3})\)")
_YES_OR_NO = re.compile(r"(?:sì|no),? \w", re.IGNORECASE)
_PERSON_OR_THING = "sb|sth|s[bo]\\.|sth\\.|some(?:one|body|thing)|s?he|him|his|her"
_ONE_WORD_OR_ANOTHER = re.compile(
    rf"\b({_PERSON_OR_THING})/({_PERSON_OR_THING})(?!\w)"
    r"|\b(have|take|make|do|turn|switch)/(?!to )(\w+)(?= (?:an?|the|on|off)\b)"
)
_PLACEHOLDER = re.compile(r" (?:sb|sth)\b\.?")


def alternatives(word: str, text: str) -> list[str]:
    """Nobody types a note, so `net (for fishing)` is `net`."""
    if "(" in text or "[" in text:
        text = NOTE.sub("", text + "\n" + _OPTIONAL_LETTERS.sub(r"\1", text))
    if "/" in text and _ONE_WORD_OR_ANOTHER.search(text):
        text = "".join(map(_spelled_out, _ALL_BUT_SLASH.split(text)))
    if " sb" in text or " sth" in text:
        text = _PLACEHOLDER.sub("", text) + "\n" + text
    keeps_commas = "," in text and (_YES_OR_NO.match(word) or ("," in word and is_one_phrase(NOTE.sub("", word))))
    return [" ".join(part.split()) for part in (_BETWEEN_PHRASES if keeps_commas else _BETWEEN).split(text)]


def _spelled_out(part: str) -> str:
    """In `to have/take a shower` the slash stands between two words, not two translations."""
    if not _ONE_WORD_OR_ANOTHER.search(part):
        return part
    return "\n".join(_ONE_WORD_OR_ANOTHER.sub(choice, part) for choice in (r"\1\3", r"\2\4"))
