"""Heavy work in a child process, where it costs the reactor neither the GIL nor its memory."""

import resource
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from wq.domain.refusal import Refusal

if TYPE_CHECKING:  # The child has no use for Twisted, which is slow to import.
    from wq.services.threads import Offload

LONGEST_SECONDS = 30
LARGEST_MEMORY = 2**30
MOST_QUEUED = 8

Chore = Callable[[bytes], bytes]


class Chores:
    def __init__(self, offload: "Offload") -> None:
        self._offload = offload
        self._queued = 0

    async def run(self, chore: Chore, data: bytes) -> bytes:
        """`chore` is a module's top-level function."""
        if self._queued >= MOST_QUEUED:
            raise Refusal("server_busy")
        self._queued += 1
        try:
            return await self._offload(_in_child, chore, data)
        except subprocess.SubprocessError as error:
            raise Refusal("too_heavy") from error
        finally:
            self._queued -= 1


def _in_child(chore: Chore, data: bytes) -> bytes:
    # -P: a stray file in the server's working folder must not shadow a module.
    command = [sys.executable, "-P", "-m", __name__, chore.__module__, chore.__name__]
    return subprocess.run(command, input=data, capture_output=True, timeout=LONGEST_SECONDS, check=True).stdout


if __name__ == "__main__":
    with suppress(ValueError):  # macOS refuses the limit.
        resource.setrlimit(resource.RLIMIT_AS, (LARGEST_MEMORY, LARGEST_MEMORY))
    sys.stdout.buffer.write(getattr(import_module(sys.argv[1]), sys.argv[2])(sys.stdin.buffer.read()))
