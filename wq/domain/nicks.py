"""Which nicks are allowed, and when two of them are the same."""

import unicodedata

import precis_i18n

from wq.domain.refusal import Refusal

SHORTEST, LONGEST = 2, 24
BOT = "bot"
ERASED = "?"
"""Stands for a deleted account in the games of others."""

_PUNCTUATION = "_-."
_PROFILE = precis_i18n.get_profile("UsernameCasePreserved")
# A character's name starts with its script. Japanese has several at once, and Arabic digits have names of their own.
_SAME_WRITING = {
    **dict.fromkeys(("HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "IDEOGRAPHIC"), "CJK"),
    **dict.fromkeys(("ARABIC-INDIC", "EXTENDED"), "ARABIC"),
}


def nick_key(nick: str) -> str:
    """Equal for nicks that differ only in case or Unicode form."""
    if nick.isascii():
        return nick.lower()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", nick).casefold())


def checked_nick(typed: str) -> str:
    """The nick as it will be registered, or a `bad_nick` refusal that says what is wrong."""
    if not SHORTEST <= len(unicodedata.normalize("NFKC", typed)) <= LONGEST:
        raise Refusal("bad_nick", "length", shortest=SHORTEST, longest=LONGEST)
    try:
        nick: str = _PROFILE.enforce(typed)
    except UnicodeError:
        raise Refusal("bad_nick") from None
    if not nick[0].isalnum() or not all(map(_is_allowed, nick)):
        raise Refusal("bad_nick")
    if len({_script(character) for character in nick if _has_script(character)}) > 1:
        raise Refusal("bad_nick", "scripts")
    if nick_key(nick) == BOT:
        raise Refusal("bad_nick", "reserved", nick=nick)
    return nick


def _is_allowed(character: str) -> bool:
    return character in _PUNCTUATION or unicodedata.category(character)[0] in "LMN"


def _has_script(character: str) -> bool:
    """ASCII digits, punctuation and general accents go with any script."""
    return character.isalpha() if character.isascii() else _script(character) != "COMBINING"


def _script(character: str) -> str:
    script = unicodedata.name(character, "").partition(" ")[0]
    return _SAME_WRITING.get(script, script)
