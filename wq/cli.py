"""The `wq` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from wq.settings import Settings, add_flags, load_settings


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="wq", description="Word Quizzle, a word-game server.")
    parser.add_argument("--version", action="version", version=version("word-quizzle"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    serve = commands.add_parser("serve", help="run the server")
    add_flags(serve)
    serve.set_defaults(run=_serve)
    flags = parser.parse_args(arguments)
    flags.run(flags)


def settings_from(arguments: Sequence[str], program: str) -> Settings:
    """For twistd, which has a command line of its own in front."""
    parser = argparse.ArgumentParser(prog=program)
    add_flags(parser)
    return load_settings(vars(parser.parse_args(arguments)), os.environ)


def _serve(flags: argparse.Namespace) -> None:
    settings = load_settings(vars(flags), os.environ)

    from twisted.internet import reactor as installed
    from twisted.logger import globalLogBeginner, textFileLogObserver

    from wq.tap import make_service

    reactor: Any = installed
    service = make_service(settings)
    globalLogBeginner.beginLoggingTo([textFileLogObserver(sys.stdout)], redirectStandardIO=False)
    service.startService()
    reactor.addSystemEventTrigger("before", "shutdown", service.stopService)
    reactor.run()
