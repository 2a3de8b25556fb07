"""What is kept for a teacher. A class or a list is known to others as TEACHER/NAME."""

import re
import unicodedata
from collections.abc import Mapping
from typing import ClassVar, TypeVar

from attrs import Factory, define

from wq.domain.nicks import nick_key
from wq.domain.refusal import Refusal
from wq.domain.terms import Level
from wq.domain.words import Languages

MOST_CLASSES = 50
MOST_LISTS = 100
MOST_PUPILS = 500
MOST_CLASSES_JOINED = 20
MOST_ADDITIONS = 5000
LONGEST_NAME = 40

T = TypeVar("T")


@define
class Classroom:
    """`extra_time` is in percent. Those `removed` cannot come back with the same `code`."""

    name: str
    code: str
    created: float
    extra_time: dict[str, int] = Factory(dict)
    removed: list[str] = Factory(list)


@define
class OwnList:
    """`contents` names the document that has its words."""

    name: str
    contents: str
    languages: Languages
    words: int
    levels: tuple[Level, ...] = ()
    topics: tuple[str, ...] = ()


@define
class Addition:
    """An answer that the teacher accepted after `round`. With no `list` it extends the server's words."""

    round: str
    list: str | None
    word: str
    translation: str


@define
class Desk:
    kind: ClassVar[str] = "desk"

    classes: dict[str, Classroom] = Factory(dict)
    lists: dict[str, OwnList] = Factory(dict)
    additions: list[Addition] = Factory(list)

    def classroom(self, typed: str) -> Classroom:
        return _named(self.classes, typed, Refusal("no_class", name=typed))

    def forgetting(self, pupil: str) -> "Desk":
        for classroom in self.classes.values():
            classroom.extra_time.pop(pupil, None)
            classroom.removed = [nick for nick in classroom.removed if nick != pupil]
        return self

    def own_list(self, typed: str) -> OwnList:
        return _named(self.lists, typed, Refusal("no_list", name=typed))


@define
class JoinCode:
    """Only a pointer: the class says whether the code is still its own."""

    kind: ClassVar[str] = "code"

    teacher: str
    name: str


def checked_name(typed: str) -> str:
    """One word, so that it can be typed as an argument."""
    name = "-".join(unicodedata.normalize("NFC", typed).split())
    if not re.fullmatch(rf"[^\W_][\w.°'-]{{0,{LONGEST_NAME - 1}}}", name):
        raise Refusal("bad_name", longest=LONGEST_NAME)
    return name


def name_key(typed: str) -> str:
    return nick_key("-".join(typed.split()))


def full_name(teacher: str, name: str) -> str:
    return f"{teacher}/{name}"


def teacher_of(full: str) -> str:
    return full.partition("/")[0]


def short_name(full: str) -> str:
    return full.rpartition("/")[2]


def _named(items: Mapping[str, T], typed: str, otherwise: Refusal) -> T:
    if name_key(typed) not in items:
        raise otherwise
    return items[name_key(typed)]
