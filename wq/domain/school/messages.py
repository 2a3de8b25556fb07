"""The commands, replies and events of word lists and classes."""

from attrs import define

from wq.domain.events import Event, event
from wq.domain.replies import Reply
from wq.domain.table import Command, Phrase, command
from wq.domain.terms import Level


@define
class ListSummary:
    """Give `id`, or `name` where that is enough, as a game's `list`."""

    id: str
    name: str
    languages: tuple[str, str]
    words: int
    levels: tuple[Level, ...]
    topics: tuple[str, ...]


@define
class ListOfLists(Reply):
    lists: list[ListSummary]


@define
class Classmate:
    nick: str
    online: bool


@define
class ClassSummary:
    name: str
    teacher: str
    pupils: list[Classmate]


@define
class ListOfClasses(Reply):
    classes: list[ClassSummary]


@define
class Pupil:
    """`created` says that the account is of this teacher's making. `extra_time` is in percent."""

    nick: str
    online: bool
    created: bool
    extra_time: int


@define
class ClassDetails(Reply):
    """`qr` is the link as a QR code: rows of 0 and 1, without a margin."""

    name: str
    code: str
    link: str
    qr: list[str]
    pupils: list[Pupil]


@define
class ClassChanged(ClassDetails):
    """The class as it is now."""


@define
class Named(Reply):
    name: str


@define(repr=False)
class Slip:
    name: str
    nick: str
    password: str


@define
class Skipped:
    name: str
    message: str


@define(repr=False)
class Slips(Reply):
    """The passwords are not kept, so this is the only time that they can be read."""

    accounts: list[Slip]
    skipped: list[Skipped]


@define
class RoundBegun(Reply):
    """`left_out` are present, but in a game with somebody from outside the class."""

    pupils: int
    left_out: list[str]


@define
class PupilMarks:
    """`answers` and `marks` have an item for each word, which is null where no answer came."""

    nick: str
    opponent: str
    right: int
    wrong: int
    unanswered: int
    points: int
    bonus: int
    answers: list[str | None]
    marks: list[bool | None]


@define
class RefusedAnswer:
    answer: str
    pupils: int


@define
class WordMarks:
    word: str
    expected: str
    right: int
    wrong: int
    unanswered: int
    refused: list[RefusedAnswer]


@define
class RoundReport(Reply):
    """Round `number` of the class's latest `rounds`, where 1 is the newest. Accepted answers count as right."""

    classroom: str
    number: int
    rounds: int
    ended: float
    pupils: list[PupilMarks]
    words: list[WordMarks]


@command("lists", "liste", group="learning", tabular=True)
class Lists(Command[ListOfLists]):
    pass


@command("classes", "classi", group="learning", tabular=True)
class Classes(Command[ListOfClasses]):
    pass


@command("join_class", "entra_in_classe", group="learning")
class JoinClass(Command[Named]):
    code: Phrase


@command("create_class", "crea_classe", group="teaching")
class CreateClass(Command[ClassDetails]):
    classroom: Phrase


@command("class", "classe", group="teaching", tabular=True)
class ShowClass(Command[ClassDetails]):
    classroom: str


@command("create_pupils", "crea_alunni", group="teaching")
class CreatePupils(Command[Slips]):
    """`names` are one a line, or if there is no line break, between commas or semicolons."""

    classroom: str
    names: Phrase


@command("reset_password", "nuova_password", group="teaching")
class ResetPassword(Command[Slips]):
    nick: str


@command("remove_pupil", "rimuovi_alunno", group="teaching")
class RemovePupil(Command[ClassChanged]):
    classroom: str
    nick: str


@command("extra_time", "tempo_extra", group="teaching")
class ExtraTime(Command[ClassChanged]):
    classroom: str
    nick: str
    percent: int


@command("new_code", "nuovo_codice", group="teaching")
class NewCode(Command[ClassDetails]):
    classroom: str


@command("start_round", "inizia_prova", group="teaching")
class StartRound(Command[RoundBegun]):
    """`words` and `seconds` are by default those of a duel."""

    classroom: str
    words: int | None = None
    seconds: int | None = None
    level: Level | None = None
    list: str | None = None
    topic: str | None = None
    reverse: bool = False


@command("end_round", "termina_prova", group="teaching")
class EndRound(Command[Reply]):
    pass


@command("results", "risultati", group="teaching", tabular=True)
class Results(Command[RoundReport]):
    classroom: str
    number: int = 1


@command("accept_answer", "accetta_risposta", group="teaching")
class AcceptAnswer(Command[RoundReport]):
    """`word` is the word's position in round `number`, from 1, and `answer` is one that a pupil gave to it."""

    classroom: str
    number: int
    word: int
    answer: Phrase


@command("delete_list", "elimina_lista", group="teaching")
class DeleteList(Command[Named]):
    list: str


@command("delete_class", "elimina_classe", group="teaching")
class DeleteClass(Command[Named]):
    classroom: str


@define
class BoardLine:
    nick: str
    answered: int
    points: int
    done: bool


@event("round_board")
class RoundBoard(Event):
    """To the teacher, at most twice a second while a round runs: everyone, best first."""

    classroom: str
    words: int
    seconds: float
    pupils: list[BoardLine]


@event("round_ended")
class RoundEnded(Event):
    """To the teacher: the round is on disk, and `results` has it."""

    classroom: str
