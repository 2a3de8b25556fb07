"""Heavy work in a child process, where it costs the reactor neither the GIL nor its memory."""

import subprocess
import sys
from collections.abc import Callable

from twisted.logger import Logger

from wq.domain.refusal import Refusal
from wq.services.threads import Offload

LONGEST_SECONDS = 30
MOST_QUEUED = 8

Chore = Callable[[bytes], bytes]

_LOGGED_BYTES = 500
_log = Logger()


class Chores:
    def __init__(self, offload: Offload) -> None:
        self._offload = offload
        self._queued = 0

    async def run(self, chore: Chore, data: bytes) -> bytes:
        """`chore` is a module's top-level function."""
        if self._queued >= MOST_QUEUED:
            raise Refusal("server_busy")
        self._queued += 1
        try:
            return await self._offload(_in_child, chore, data)
        except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
            _log.warn("A chore failed: {error} {said!r}", error=error, said=(error.stderr or b"")[-_LOGGED_BYTES:])
            raise Refusal("too_heavy") from error
        finally:
            self._queued -= 1


def _in_child(chore: Chore, data: bytes) -> bytes:
    # -P: a stray file in the server's working folder must not shadow a module.
    command = [sys.executable, "-P", "-m", "wq.services.chore_child", chore.__module__, chore.__name__]
    return subprocess.run(command, input=data, capture_output=True, timeout=LONGEST_SECONDS, check=True).stdout
