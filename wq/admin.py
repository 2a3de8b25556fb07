"""`wq admin`: through the running server if there is one, and otherwise on the store itself."""

import argparse
import os
import socket
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import msgspec

from wq.services.admin.actions import AnyAction, Restore, Teacher
from wq.services.admin.door import Door, Outcome, Request, door_path
from wq.services.admin.node_folder import postgresql_mark
from wq.services.store.folder import folder_lock
from wq.services.store.interface import CannotOpenStore
from wq.settings import Settings, add_flags, load_settings


def main(arguments: Sequence[str]) -> None:
    flags = vars(_parser().parse_args(arguments))
    settings = load_settings(flags, os.environ)
    if "kind" not in flags:
        print(_migrate(settings))
        return
    action = flags["kind"](**{name: flags[name] for name in flags["kind"].__struct_fields__})
    try:
        if isinstance(action, Restore | Teacher) or settings.database_url:  # These need no files from a first start.
            settings.data_path.mkdir(mode=0o700, parents=True, exist_ok=True)
        elif not any((settings.data_path / name).exists() for name in ("lock", "snapshot.json")):
            raise SystemExit(f"wq admin: {settings.data_path} has no data. Give the server's folder with --data-dir.")
        outcome = _ask_server(settings, action) or _without_server(settings, action)
    except OSError as error:
        raise SystemExit(f"wq admin: {error}") from error
    if not outcome.succeeded:
        raise SystemExit(f"wq admin: {outcome.text}")
    print(outcome.text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="wq admin", description="Look after a server, running or not.")
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    for kind in get_args(AnyAction):
        subparser = actions.add_parser(str(kind.__struct_config__.tag), help=kind.__doc__, description=kind.__doc__)
        subparser.set_defaults(kind=kind)
        for field in msgspec.structs.fields(kind):
            if field.type is bool:
                subparser.add_argument(f"--{field.name}", action="store_true")
            else:
                options = get_args(field.type)
                subparser.add_argument(
                    field.name,
                    metavar=None if options else field.name.upper(),
                    choices=options or None,
                    type=_absolute if field.name == "path" else str,
                    nargs=None if field.required else "?",
                    default=field.default,
                )
        add_flags(subparser, "data_dir", "database_url", "redis_url")
    about = "Copy a stopped server's JSON data folder into an empty PostgreSQL database."
    add_flags(actions.add_parser("migrate", help=about, description=about), "data_dir", "database_url")
    return parser


def _absolute(path: str) -> str:
    """The server has another working folder."""
    return path and str(Path(path).absolute())


def _ask_server(settings: Settings, action: AnyAction) -> Outcome | None:
    """None if no server runs. One that was killed leaves its door file, whose port may now be another program's."""
    path = door_path(settings.data_path)
    if not (path.exists() and _is_locked(settings.data_path)):
        return None
    door = msgspec.json.decode(path.read_bytes(), type=Door)
    try:
        connection = socket.create_connection(("127.0.0.1", door.port))
    except ConnectionRefusedError:
        return None
    with connection, connection.makefile("rb") as replies:
        connection.sendall(msgspec.json.encode(Request(door.key, action)) + b"\n")
        try:
            return msgspec.json.decode(replies.readline(), type=Outcome)
        except (OSError, msgspec.DecodeError):
            return Outcome(False, "The server stopped before it replied.")


def _is_locked(data_path: Path) -> bool:
    try:
        with folder_lock(data_path):
            return False
    except TimeoutError:
        return True


def _without_server(settings: Settings, action: AnyAction) -> Outcome:
    if settings.data_path.stat().st_uid != os.geteuid():
        return Outcome(False, f"Run this as the owner of {settings.data_path}, or the server could not read its files.")
    if not settings.database_url and postgresql_mark(settings.data_path).exists():
        return Outcome(False, f"The server of {settings.data_path} uses PostgreSQL. Start it, or give WQ_DATABASE_URL.")
    print("No server is running on this folder.", file=sys.stderr)
    if settings.database_url and not settings.redis_url:
        print("Without WQ_REDIS_URL, nobody is disconnected from a server that runs elsewhere.", file=sys.stderr)
    if isinstance(action, Restore) and not settings.database_url:
        return _restore_alone(settings.data_path, action)
    return _act_alone(settings, action)


def _migrate(settings: Settings) -> str:
    if not settings.database_url:
        raise SystemExit("wq admin: give the database with WQ_DATABASE_URL or --database-url.")
    try:
        from wq.services.store.postgres.migrate import migrate

        return migrate(settings.data_path, settings.database_url, lambda line: print(line, file=sys.stderr))
    except ModuleNotFoundError as error:
        raise SystemExit(f"wq admin: {error.name} is missing: install with the cluster extra.") from error
    except CannotOpenStore as error:
        raise SystemExit(f"wq admin: {error}") from error


def _restore_alone(data_path: Path, action: Restore) -> Outcome:
    """Without opening the store, which may be what is wrong."""
    from wq.services.admin.operator import restored_text
    from wq.services.store.backups import swap_in, unpack

    try:
        with folder_lock(data_path):
            unpack(Path(action.path), data_path)
            return Outcome(True, restored_text(swap_in(data_path)))
    except CannotOpenStore as error:
        return Outcome(False, str(error))


def _act_alone(settings: Settings, action: AnyAction) -> Outcome:
    from twisted.internet import reactor as installed
    from twisted.internet.defer import Deferred

    from wq.protocols.admin import outcome_of
    from wq.tap import WordQuizzle

    reactor: Any = installed
    service = WordQuizzle(settings, reactor, listens=False)
    outcomes = [Outcome(False, "It was interrupted.")]

    async def act() -> None:
        service.startService()
        try:
            outcomes.append(await outcome_of(service.server.operator, action))
        finally:
            await service.stopService()
            reactor.stop()

    reactor.callWhenRunning(lambda: Deferred.fromCoroutine(act()))
    reactor.run()
    return outcomes[-1]
