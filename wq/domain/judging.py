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
_ENDING = re.compile(r"-\w+|\w|t?rice|e?ssa|[cg]h[ei]|[cg][ai]")
_BRACKETED_ENDING = re.compile(r" ?\((-\w+|[aeio]|t?rice|e?ssa)\)")
_SPOKEN = re.compile(
    r"[?!]|\b(?:sì|no|grazie|favore|piacere|prego|scus[ai]|ciao|salve|buon\w+|ecco|allora|bene|oui|non|merci|ja|nein)\b",
    re.IGNORECASE,
)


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


def is_one_phrase(text: str) -> bool:
    """Whether its commas belong to it, as in `sì, grazie`, and do not part synonyms, as in `auto, macchina`."""
    return "," in text and (bool(_SPOKEN.search(text)) or any(len(part.split()) > 2 for part in text.split(",")))


def typed_forms(word: str, language: str) -> list[str]:
    """What may be typed for a word listed as `rete (f.)`, `amico/a`, `auto, macchina` or `il/la cantante`."""
    word = NOTE.sub("", _BRACKETED_ENDING.sub(r"/\1", word))
    first, *others = (" ".join(part.split()) for part in re.split("[/;]" if is_one_phrase(word) else "[/;,]", word))
    forms = [first, *(_with_ending(first, part.lstrip("-")) if _ENDING.fullmatch(part) else part for part in others)]
    return [form for form in forms if form and (not others or answer_key(f"{form} x", language) != "x")]


def _with_ending(word: str, ending: str) -> str:
    if ending.endswith("rice"):
        return word.removesuffix("ore") + "rice"
    if ending.endswith("ssa"):
        return word[:-1] + "essa"
    stem = word[:-1]
    return stem + (ending[1:] if len(ending) > 1 and stem.endswith(ending[0]) else ending)


def _unaccented(word: str) -> str:
    return (
        word if word.isascii() else _FINAL_ACCENT.sub(lambda end: unicodedata.normalize("NFD", end[0])[0] + "'", word)
    )
