"""Many duels at once."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence

from benchmarks.load.duellist import Duellist
from benchmarks.load.loop import Loop
from benchmarks.load.script import Script

_PAIRS_AT_ONCE = 50
"""People do not all arrive in one instant, and a burst would leave its mark on the server's memory."""


class Pair(ABC):
    """Two friends. A target's subclass brings them together, and calls `release` for each when it is free."""

    on_free: Callable[["Pair"], None]

    def __init__(self, number: int, script: Script) -> None:
        self.duellists = (Duellist(2 * number, script), Duellist(2 * number + 1, script))
        self._released = 0

    @abstractmethod
    def log_in(self) -> None:
        """Whatever comes once, before the first duel."""

    @abstractmethod
    def start_duel(self) -> None: ...

    def release(self) -> None:
        self._released += 1
        if self._released % 2 == 0:
            self.on_free(self)


class Crowd:
    """Between its methods, all pairs are free, or all duellists are `waiting` with a word to answer."""

    def __init__(self, loop: Loop, pairs: Sequence[Pair]) -> None:
        self.loop = loop
        self.duellists = [duellist for pair in pairs for duellist in pair.duellists]
        self.waiting: deque[Duellist] = deque()
        self.pairs = pairs
        self._free: list[Pair] = []

    def set_turn(self, on_turn: Callable[[Duellist], None]) -> None:
        for duellist in self.duellists:
            duellist.on_turn = on_turn

    def count_answers(self) -> int:
        return sum(duellist.answers for duellist in self.duellists)

    def log_in(self) -> None:
        self._set_free(self._free.append)
        self._in_groups("logins", lambda pair: pair.log_in(), lambda: len(self._free))

    def start_duels(self) -> None:
        self._free.clear()
        self.set_turn(self.waiting.append)
        self._in_groups("duels to start", lambda pair: pair.start_duel(), lambda: len(self.waiting) // 2)

    def await_verdicts(self) -> None:
        self.set_turn(self.waiting.append)
        self.loop.wait("verdicts", lambda: len(self.waiting) == len(self.duellists))

    def finish_duels(self) -> None:
        self.set_turn(Duellist.answer)
        while self.waiting:
            self.waiting.popleft().answer()
        self._await_ends()

    def play_duels(self, seconds: float) -> int:
        """Begin duel after duel for `seconds`, play them all to their ends, and return how many there were."""
        begun = 0

        def begin(pair: Pair) -> None:
            nonlocal begun
            begun += 1
            pair.start_duel()

        self.set_turn(Duellist.answer)
        self._set_free(begin)
        while self._free:
            begin(self._free.pop())
        self.loop.run_for(seconds)
        self._await_ends()
        return begun

    def _await_ends(self) -> None:
        self._set_free(self._free.append)
        self.loop.wait("duels to end", lambda: len(self._free) == len(self.pairs))

    def _set_free(self, on_free: Callable[[Pair], None]) -> None:
        for pair in self.pairs:
            pair.on_free = on_free

    def _in_groups(self, what: str, begin: Callable[[Pair], None], count_done: Callable[[], int]) -> None:
        begun = 0
        while group := self.pairs[begun : begun + _PAIRS_AT_ONCE]:
            for pair in group:
                begin(pair)
            begun += len(group)
            self.loop.wait(what, lambda: count_done() == begun)  # noqa: B023
