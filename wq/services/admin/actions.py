"""The subcommands of `wq admin`. A docstring is the help, and the fields are the arguments."""

import re

import msgspec


class Action(msgspec.Struct, tag_field="action", tag=lambda name: "-".join(re.findall("[A-Z][a-z]*", name)).lower()):
    pass


class Teacher(Action):
    """Make an account a teacher's, creating it if need be."""

    nick: str
    revoke: bool = False


AnyAction = Teacher
