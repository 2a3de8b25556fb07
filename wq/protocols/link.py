"""What a dialogue needs from the connection under it."""

from typing import Protocol


class Link(Protocol):
    def hold(self, held: bool) -> None:
        """While held, pass on no further message."""

    def close(self) -> None: ...
