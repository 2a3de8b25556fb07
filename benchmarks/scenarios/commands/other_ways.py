"""The ways in that are not commands: Pyro5, UDP, LANGAMES, uploads and `wq admin`."""

import socket
import subprocess
from collections.abc import Callable
from contextlib import ExitStack

import msgspec

from benchmarks.failure import Failure
from benchmarks.load.loop import HOST, PATIENCE_SECONDS
from benchmarks.scenarios.commands.cast import HERO, RIVAL, TEACHER, Cast, Script
from benchmarks.targets.quizzle_server import LANGAMES_PORT, WQ, administer, environment, upload, word_list
from benchmarks.targets.seeding import PASSWORD
from wq.client.registration import register_over_pyro
from wq.domain.commands import Register
from wq.services.admin import actions

_PYRO_PORT = r"PYRO:wq@\S+:(\d+)"


def registering(cast: Cast) -> None:
    port = cast.server.port_in(_PYRO_PORT)
    with cast.timing("Pyro5 connect and register"):
        if not register_over_pyro(HOST, port, None, Register(f"new{next(cast.serials)}", PASSWORD)):
            raise Failure("the Pyro5 port cannot be reached")


def pushing(cast: Cast) -> None:
    """From a challenge to the friend's datagram. The friend then resumes again, which ends the pushes."""
    greeting = {"udp_token": cast.connect_aside().read("resume", token=cast.tokens[RIVAL])["udp_token"]}
    with socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.settimeout(PATIENCE_SECONDS)
        datagrams.connect((HOST, cast.server.port))
        datagrams.send(msgspec.json.encode(greeting))
        for _ in range(2):  # The second is surely handled after the greeting.
            cast.hero.ask("ping")
        with cast.timing("UDP push"):
            cast.hero.send("challenge", nick=RIVAL)
            datagrams.recv(4096)
    cast.hero.await_reply("challenge")
    cast.hero.ask("cancel")
    cast.rival = cast.pupils[0] = cast.connect_aside()
    cast.rival.ask("resume", token=cast.tokens[RIVAL])


def relaying(cast: Cast) -> None:
    """From a move to its arrival at the other seat."""
    move = b"0" + b"x" * cast.size.move_bytes
    with ExitStack() as stack:
        (write, read), (_, other_read) = (_seat(stack, cast.server.port_in(LANGAMES_PORT), number) for number in (0, 1))
        _expect(read, b"t$0")
        _expect(other_read, b"t$0")
        with cast.timing("LANGAMES move"):
            write(b"m$%b\n" % move)
            _expect(other_read, b"n$" + move)


def _seat(stack: ExitStack, port: int, number: int) -> tuple[Callable[[bytes], None], Callable[[], bytes]]:
    connection = stack.enter_context(socket.create_connection((HOST, port), PATIENCE_SECONDS))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    read = stack.enter_context(connection.makefile("rb")).readline
    read()
    connection.sendall(b"$player\n")
    _expect(read, b"a$%d" % number)
    return connection.sendall, read


def _expect(read: Callable[[], bytes], message: bytes) -> None:
    if (line := read()) != message + b"\r\n":
        raise Failure(f"expected {message[:20]!r} from the relay, not {line[:20]!r}")


def uploading(cast: Cast) -> None:
    words = word_list(cast.size.list_words)
    with cast.timing("HTTP list upload"):
        upload(cast.http_port, cast.tokens[TEACHER], "own", words)


def launching(cast: Cast) -> None:
    with cast.timing("admin status, with the program's start"):
        done = subprocess.run(
            [*WQ, "admin", "status"], env=environment(cast.folder, {}), capture_output=True, text=True
        )
    if done.returncode:
        raise Failure(done.stderr)


def operating(cast: Cast) -> None:
    """It ends everybody's connection, so it comes last."""
    backup = str(cast.folder / f"backup{next(cast.serials)}.tar")
    steps: list[actions.AnyAction] = [
        *(actions.Status(), actions.List(), actions.Export(HERO), actions.Backup(backup), actions.Teacher(HERO)),
        *(actions.Kick(HERO), actions.Ban(HERO), actions.Unban(HERO), actions.ResetPassword(HERO)),
        *(actions.RemoveScore(HERO), actions.Delete(HERO), actions.Restore(backup)),
    ]
    for action in steps:
        with cast.timing(name_of(type(action))):
            administer(cast.folder, action)


def name_of(kind: type[actions.Action]) -> str:
    return f"admin {kind.__struct_config__.tag}"


SCRIPTS: list[Script] = [registering, pushing, relaying, uploading, launching]
