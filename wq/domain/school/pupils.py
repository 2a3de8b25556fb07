"""Nicks and passwords for the accounts that a teacher makes, and who may reach those accounts."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from random import Random

from wq.domain.accounts import Account
from wq.domain.nicks import LONGEST, checked_nick
from wq.domain.refusal import Refusal
from wq.domain.school.desk import MOST_CLASSES_JOINED, MOST_PUPILS, teacher_of

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_CONSONANTS, _VOWELS = "bdgklmnprstvz", "aeiou"
_PRIVATE = re.compile(r"\b\d{1,4}[./-]\d\d?[./-]\d{1,4}\b|(?<![^\s,;])[^\s,;@]+@[^\s,;]+")
"""A register's birth dates and e-mail addresses must not end up in a nick."""

_HEADINGS = {"nome", "cognome", "nominativo", "alunno", "alunni", "studente", "studenti", "name", "surname", "pupil"}
_OTHER_HEADINGS = {"n", "e", "data", "di", "nascita", "email", "mail", "first", "last", "date", "of", "birth"}


def names_in(text: str) -> list[str]:
    """A pasted column may have "Rossi, Maria" on a line, or the surname in a cell of its own."""
    names = text.splitlines() if "\n" in text or "\r" in text else re.split(r"[,;]", text)
    names = [" ".join(_PRIVATE.sub(" ", name).split()).strip(" ,;") for name in names]
    names = list(filter(None, names))
    return names[1:] if len(names) > 1 and _is_header(names[0]) else names


def _is_header(name: str) -> bool:
    words = set(re.findall(r"[^\W_]+", name.casefold()))
    return words <= _HEADINGS | _OTHER_HEADINGS and not words.isdisjoint(_HEADINGS)


def nicks_for(name: str) -> Iterator[str]:
    """Best first: "Niccolò D'Angelo" gives niccolo.dangelo, then niccolo.dangelo2. Refuses with `bad_nick`."""
    unnumbered = re.sub(r"^\d+[.)\s]+(?=\S)", "", name.casefold().replace("'", "").replace("’", ""))
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", unnumbered)))
    stem = ".".join(re.findall(r"[^\W_]+", plain))[: LONGEST - 3].rstrip(".")
    yield checked_nick(stem)
    yield from (f"{stem}{number}" for number in count(2))


def printable_password(random: Random) -> str:
    """About 30 bits that a child can copy from a slip of paper."""
    words = ("".join(random.choice(letters) for letters in (_CONSONANTS, _VOWELS) * 2) for _ in range(2))
    return "-".join([*words, "".join(random.choices("23456789", k=2))])


def join_code(random: Random) -> str:
    return "".join(random.choices(_CODE_LETTERS, k=8))


def code_key(typed: str) -> str:
    return "".join(filter(str.isalnum, typed)).upper()


def are_classmates(one: Account, other: Account) -> bool:
    """A teacher counts as a classmate of their pupils."""
    if not (one.classes or other.classes):
        return False
    taught = one.nick in map(teacher_of, other.classes) or other.nick in map(teacher_of, one.classes)
    return taught or not set(one.classes).isdisjoint(other.classes)


def may_meet(one: Account, other: Account) -> bool:
    """Whether two who are not friends may become so, or be paired."""
    return not (one.created_by or other.created_by) or are_classmates(one, other)


def list_owners(account: Account) -> list[str]:
    """A teacher's lists are for them and their pupils."""
    return [account.nick, *map(teacher_of, account.classes)]


def may_use_list(owners: list[str], id: str | None) -> bool:
    return id is None or teacher_of(id) in owners


def is_blocked(one: Account, other: Account) -> bool:
    return one.nick in other.blocked or other.nick in one.blocked


def no_room_in_class(account: Account, classroom: str, size: int) -> Refusal | None:
    if classroom in account.classes:
        return None
    if len(account.classes) >= MOST_CLASSES_JOINED:
        return Refusal("limit_reached", "classes", most=MOST_CLASSES_JOINED)
    return Refusal("limit_reached", "pupils", most=MOST_PUPILS) if size >= MOST_PUPILS else None
