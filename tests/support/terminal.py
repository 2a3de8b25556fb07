"""`wq play` as a process on a pseudo-terminal, whose screen pyte keeps."""

import os
import re
import subprocess
import sys
import termios
import time
from contextlib import suppress

import pyte

from tests.support.live import pause

PLAY = [sys.executable, "-m", "wq", "play"]
ESCAPE, DOWN, RIGHT, F2, CTRL_C = "\x1b", "\x1b[B", "\x1b[C", "\x1b[[B", "\x03"
_PATIENCE_SECONDS = 30


class Terminal:
    """The player has `home` for a home folder. It is a Linux console, which is what pyte imitates."""

    def __init__(self, case, home, *arguments, rows=24, columns=80, **variables):
        self._master, self._slave = os.openpty()
        os.set_blocking(self._master, False)
        self.screen, self.output = pyte.Screen(columns, rows), b""
        self._stream = pyte.ByteStream(self.screen)
        self.resize(rows, columns)
        self._modes = termios.tcgetattr(self._slave)
        environment = {"HOME": str(home), "TERM": "linux", "LANG": "C.UTF-8", **variables}
        self.process = subprocess.Popen(
            [*PLAY, *arguments], env=environment, preexec_fn=lambda: os.login_tty(self._slave)
        )
        case.addCleanup(self._end)

    @property
    def text(self):
        with suppress(BlockingIOError):
            while data := os.read(self._master, 2**16):
                self.output += data
                self._stream.feed(data)
        return "\n".join(self.screen.display)

    @property
    def is_restored(self):
        return termios.tcgetattr(self._slave) == self._modes and not self.screen.cursor.hidden

    def colours(self):
        return {cell.fg for line in self.screen.buffer.values() for cell in line.values()} - {"default"}

    def type(self, keys):
        os.write(self._master, keys.encode())

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        termios.tcsetwinsize(self._master, (rows, columns))

    def close(self):
        """As when the window is closed."""
        master, self._master = self._master, os.open(os.devnull, os.O_RDONLY)
        os.close(master)

    async def shows(self, pattern):
        return await self._until(lambda text: re.search(pattern, text))

    async def exit_status(self):
        await self._until(lambda _: self.process.poll() is not None)
        await self.shows("")
        return self.process.returncode

    async def _until(self, test):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (found := test(self.text)):
            assert time.monotonic() < deadline, f"waited in vain, with this on the screen:\n{self.text}"
            await pause(0.02)
        return found

    def _end(self):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        os.close(self._slave)
