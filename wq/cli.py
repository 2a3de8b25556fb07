"""The `wq` command. Each subcommand imports only what it needs, so that all start quickly."""

import argparse
import gc
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from wq.settings import Settings, add_flags, given_settings, load_settings


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="wq", description="Word Quizzle, a word-game server.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", help="run the server")
    add_flags(serve)
    serve.add_argument("--lan", dest="host", action="store_const", const="0.0.0.0", help="let the local network in")
    serve.add_argument("--private", action="store_true", help=argparse.SUPPRESS)
    serve.set_defaults(run=_serve)

    play = commands.add_parser("play", help="play in this terminal")
    where = play.add_mutually_exclusive_group()
    where.add_argument("address", nargs="?", metavar="HOST[:PORT]", help="the server; by default the last one used")
    where.add_argument("--local", action="store_true", help="play alone, on a private server started for the purpose")
    play.add_argument("--lang", choices=["en", "it"], help="the language of the screens")
    play.add_argument(
        "--tls", action=argparse.BooleanOptionalAction, help="encrypt; by default as the last time on this server"
    )
    play.add_argument("--ca", type=Path, metavar="FILE", help="use TLS, and trust only the certificates in this file")
    add_flags(play, "port", "pyro_port")
    play.set_defaults(run=_play)

    words = commands.add_parser("words", help="work with word lists").add_subparsers(required=True, metavar="ACTION")
    check = words.add_parser("check", help="show how a word list is understood")
    check.add_argument("file", type=Path, metavar="FILE")
    check.add_argument("--all", action="store_true", help="show every word")
    check.set_defaults(run=_check_words)

    admin = commands.add_parser("admin", help="look after a server", add_help=False, prefix_chars="\0")
    admin.add_argument("arguments", nargs="*")
    admin.set_defaults(run=_admin)

    commands.add_parser("version", help="print the version").set_defaults(run=_version)
    flags = parser.parse_args(arguments)
    try:
        flags.run(flags)
    except KeyboardInterrupt:  # While starting: later on the reactor takes the signal.
        sys.exit(130)


def settings_from(arguments: Sequence[str], program: str) -> Settings:
    """For twistd, which has a command line of its own in front."""
    parser = argparse.ArgumentParser(prog=program)
    add_flags(parser)
    return load_settings(vars(parser.parse_args(arguments)), os.environ)


def _serve(flags: argparse.Namespace) -> None:
    settings = load_settings(vars(flags), os.environ)
    from wq.serve import serve, serve_privately

    (serve_privately if flags.private else serve)(settings)


def _play(flags: argparse.Namespace) -> None:
    """Unlike the server's, this host may be a name."""
    host = flags.address or os.environ.get("WQ_HOST") or None
    if with_port := re.fullmatch(r"(\[.+\]|[^:]+):(\w+)", host or ""):
        host, flags.port = with_port[1], with_port[2]
    given = given_settings(vars(flags), os.environ, "port", "pyro_port")
    if (flags.ca and flags.tls is False) or (flags.local and (flags.tls or flags.ca)):
        sys.exit("wq play: --tls and --ca do not go with --no-tls or --local.")
    # Twisted loads TLS if it can. That takes a quarter of the time to the first screen, so it is left until after.
    sys.modules["OpenSSL"] = None  # type: ignore[assignment]
    gc.disable()  # Importing makes much, and no garbage.
    from wq.client.terminal.main import Wanted, play

    del sys.modules["OpenSSL"]
    gc.freeze()
    gc.enable()
    wanted = Wanted(host and host.strip("[]"), given.get("port"), given.get("pyro_port"), flags.tls, flags.ca)
    play(None if flags.local else wanted, flags.lang)


def _check_words(flags: argparse.Namespace) -> None:
    from wq.words_check import check

    check(flags.file, flags.all)


def _admin(flags: argparse.Namespace) -> None:
    from wq.admin import main

    main(flags.arguments)


def _version(flags: argparse.Namespace) -> None:
    from importlib.metadata import version

    print(version("word-quizzle"))
