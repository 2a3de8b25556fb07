"""What makes no difference to an answer."""

import re
import unicodedata

_APOSTROPHES = str.maketrans(dict.fromkeys("‘’‛ʼʹ′`´", "'"))
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_GAPS = re.compile(r"[\s\-\u2010-\u2015\u2212]+")
_LEADING_WORDS = ("to ", "a ", "an ", "the ")
_OPENING = " \"'“„«"
_CLOSING = " .,;:!?\"'”»"


def answer_key(text: str) -> str:
    """Equal for two texts that a teacher would take as the same answer. Spelling is left alone."""
    if not text.isascii():
        # Apostrophes go first, because NFKC takes an acute accent apart into a space and a mark.
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text).translate(_APOSTROPHES))
        text = unicodedata.normalize("NFKC", text.casefold()).translate(_APOSTROPHES)
    key = text.lower()
    if key.isalpha():
        return key
    key = _GAPS.sub(" ", key.replace("`", "'")).lstrip(_OPENING).rstrip(_CLOSING)
    while key.startswith(_LEADING_WORDS):
        key = key.partition(" ")[2].lstrip(_OPENING)
    return key
