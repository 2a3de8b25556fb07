"""The subcommands of `wq admin`. A docstring is the help, and the fields are the arguments."""

import re
from typing import Literal

import msgspec


class Action(msgspec.Struct, tag_field="action", tag=lambda name: "-".join(re.findall("[A-Z][a-z]*", name)).lower()):
    pass


class Status(Action):
    """Show how many accounts, players and games there are."""


class List(Action):
    """List the accounts, or those whose nick contains TEXT."""

    text: str = ""
    online: bool = False


class Teacher(Action):
    """Make an account a teacher's, creating it if need be."""

    nick: str
    revoke: bool = False


class Kick(Action):
    """Disconnect a player, who then has to log in again."""

    nick: str


class Ban(Action):
    """Disconnect a player and refuse their logins."""

    nick: str


class Unban(Action):
    """Lift a ban."""

    nick: str


class ResetPassword(Action):
    """Give an account a new password, and print it."""

    nick: str


class Export(Action):
    """Print all that is kept about an account, as JSON."""

    nick: str


class Delete(Action):
    """Erase an account, and its name and answers in past games."""

    nick: str


class RemoveScore(Action):
    """Set a player's record in one game back to nothing."""

    nick: str
    game: Literal["duel", "typing", "dungeon"] = "duel"


class Backup(Action):
    """Write all data to a new tar file, by default in the data folder's backups."""

    path: str = ""


class Restore(Action):
    """Replace all data with a backup's. What it replaces is kept in the data folder."""

    path: str


AnyAction = (
    Status | List | Teacher | Kick | Ban | Unban | ResetPassword | Export | Delete | RemoveScore | Backup | Restore
)
