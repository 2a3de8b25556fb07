"""What makes no difference to an answer."""

import re
import unicodedata

_APOSTROPHES = str.maketrans(dict.fromkeys("‘’‛ʼʹ′`´", "'"))
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_GAPS = re.compile(r"[\s\-\u2010-\u2015\u2212]+")
_OPENING = " \"'“„«¿¡"
_CLOSING = ' .,;:!?"”»'
_OPTIONAL_IN_FRONT = {
    language: re.compile(rf"(?:(?:{words})[{_OPENING}]*)+(?=[^{_OPENING}])")
    for language, words in {
        "en": "(?:to|an?|the) ",
        "it": "(?:il|l[oae]|i|gli|un[oa]?) |(?:l|un)'",
        "fr": "(?:les?|la|une?|des) |l'",
        "es": "(?:el|l[oa]s|la|una?|un[oa]s) ",
        "de": "(?:der|die|das|eine?) ",
    }.items()
}
# In "un po'" the apostrophe is the spelling, and the accent a mistake.
_FINAL_ACCENT = re.compile(r"(?!(?<=\bp)ò)[àèéìíòóùú]\b")
NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def answer_key(text: str, language: str = "en") -> str:
    """Equal for two texts that a teacher would take as the same answer. Spelling and accents are left alone."""
    if not text.isascii():
        # Apostrophes go first, because NFKC takes an acute accent apart into a space and a mark.
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text).translate(_APOSTROPHES))
        text = unicodedata.normalize("NFKC", text.casefold()).translate(_APOSTROPHES)
    key = text.lower()
    if key.isalpha():
        return key
    key = _GAPS.sub(" ", key.replace("`", "'"))
    # In Italian a closing apostrophe stands for an accent, unless it ends a quotation.
    keeps_apostrophe = language == "it" and not key.lstrip().startswith("'")
    key = key.lstrip(_OPENING).rstrip(_CLOSING if keeps_apostrophe else _CLOSING + "'")
    optional = _OPTIONAL_IN_FRONT.get(language)
    return key[front.end() :] if optional and (front := optional.match(key)) else key


def same_in_italian(key: str, other: str) -> bool:
    """`citta'` is `città`, whichever of the two is listed. `perchè` is still not `perché`."""
    words, others = key.split(), other.split()
    return len(words) == len(others) and all(
        one == two or _unaccented(one) == two or one == _unaccented(two) for one, two in zip(words, others, strict=True)
    )


def typed_forms(word: str, language: str) -> list[str]:
    """What a player may type for a word that is listed as `rete (f.)`, `amico/a` or `il/la cantante`."""
    first, *others = (" ".join(part.split()) for part in re.split("[/;]", NOTE.sub("", word)))
    forms = [first, *(first[:-1] + part[-1] if len(part.lstrip("-")) == 1 else part for part in others)]
    return [form for form in forms if form and (not others or answer_key(f"{form} x", language) != "x")]


def _unaccented(word: str) -> str:
    return (
        word if word.isascii() else _FINAL_ACCENT.sub(lambda end: unicodedata.normalize("NFD", end[0])[0] + "'", word)
    )
