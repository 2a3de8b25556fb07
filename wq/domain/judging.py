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
_FINAL_ACCENT = re.compile(r"[àèéìíòóùú]\b")


def answer_key(text: str, language: str = "en") -> str:
    """Equal for two texts that a teacher would take as the same answer. Spelling and accents are left alone."""
    if not text.isascii():
        # Apostrophes go first, because NFKC takes an acute accent apart into a space and a mark.
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text).translate(_APOSTROPHES))
        text = unicodedata.normalize("NFKC", text.casefold()).translate(_APOSTROPHES)
    key = text.lower()
    if key.isalpha():
        return key
    # A closing apostrophe in Italian stands for an accent.
    key = (
        _GAPS.sub(" ", key.replace("`", "'")).lstrip(_OPENING).rstrip(_CLOSING if language == "it" else _CLOSING + "'")
    )
    optional = _OPTIONAL_IN_FRONT.get(language)
    return key[front.end() :] if optional and (front := optional.match(key)) else key


def accepted_keys(translation: str, language: str) -> set[str]:
    """The keys of the answers that match a translation: in Italian, `citta'` matches `città`."""
    key = answer_key(translation, language)
    if language != "it":
        return {key} - {""}
    return {key, _FINAL_ACCENT.sub(lambda vowel: unicodedata.normalize("NFD", vowel[0])[0] + "'", key)} - {""}
