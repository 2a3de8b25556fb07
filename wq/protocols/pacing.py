"""Letting a crowd's messages and timers share a wake-up, which costs more than judging an answer does."""

SHORTEST_TURN_SECONDS = 0.002
WINDOW_SECONDS = 0.1

BUSY = 250
"""Reads in a window. With fewer, a pause gathers too little to be worth the delay."""

CROWD = 100
"""Connections heard in a window. Fewer would be slowed by the pauses, since each waits for its reply."""


class Pacing:
    """The reactor adds to `heard` each descriptor that it reads."""

    __slots__ = ("_is_crowd", "_turn_began", "_window_began", "heard")

    def __init__(self) -> None:
        self.heard: list[int] = []
        self._is_crowd = False
        self._window_began = self._turn_began = 0.0

    def pause(self, now: float) -> float:
        """How long to let work gather before the next turn."""
        elapsed = now - self._window_began
        if elapsed >= WINDOW_SECONDS:
            self._is_crowd = len(self.heard) >= BUSY * elapsed / WINDOW_SECONDS and len(set(self.heard)) >= CROWD
            self._window_began = now
            self.heard.clear()
        if not self._is_crowd:
            return 0.0
        self._turn_began = max(now, min(now, self._turn_began) + SHORTEST_TURN_SECONDS)
        return self._turn_began - now
