"""The shape of the command table, from which parsing, validation, help and the protocol reference come."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Generic, TypeVar, dataclass_transform, get_args

import attrs

from wq.domain.replies import Reply

Secret = Annotated[str, "secret", "phrase"]
"""Asked for without echo when it is left off."""

Phrase = Annotated[str, "phrase"]
"""As the last argument of a typed line, it takes the rest of the line."""

T = TypeVar("T")
ForPrograms = Annotated[T, "unlisted"]
"""Left out of the help for people."""

R = TypeVar("R", bound=Reply, covariant=True)


@attrs.frozen
class Argument:
    name: str
    type: Any
    required: bool
    secret: bool
    phrase: bool
    listed: bool


@attrs.frozen
class Row:
    """`public` commands work before login. A `tabular` reply can be had as JSON in text mode."""

    name: str
    aliases: tuple[str, ...]
    group: str
    public: bool
    tabular: bool
    listed: bool
    arguments: tuple[Argument, ...]
    command: "type[Command[Reply]]"
    reply: type[Reply]


class Command(Generic[R]):
    """A request, generic in its reply."""

    __slots__ = ()
    row: ClassVar[Row]


class Move(Command[R]):
    """A command for whichever game the player is in. One that `commits` makes a free player busy."""

    __slots__ = ()
    commits: ClassVar[bool] = False


C = TypeVar("C", bound=Command[Reply])
ROWS: list[Row] = []


@dataclass_transform()
def command(
    name: str, *aliases: str, group: str, public: bool = False, tabular: bool = False, listed: bool = True
) -> Callable[[type[C]], type[C]]:
    """Add a row. Its help is the catalogue's `help.NAME`."""

    def register(declared: type[C]) -> type[C]:
        # No repr, so that no password can reach a log.
        defined: Any = attrs.define(declared, repr=False)
        arguments = tuple(map(_argument, attrs.fields(defined)))
        [reply] = get_args(defined.__orig_bases__[0])
        defined.row = Row(name, aliases, group, public, tabular, listed, arguments, defined, reply)
        ROWS.append(defined.row)
        return defined  # type: ignore[no-any-return]

    return register


def _argument(field: "attrs.Attribute[Any]") -> Argument:
    marks = getattr(field.type, "__metadata__", ())
    declared = get_args(field.type)[0] if marks else field.type
    required = field.default is attrs.NOTHING
    return Argument(field.name, declared, required, "secret" in marks, "phrase" in marks, "unlisted" not in marks)
