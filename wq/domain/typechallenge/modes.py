"""The modes. Each says how it differs from `Mode`, where everyone has a screen and lasts as long as they can."""

from collections.abc import Hashable, Sequence

from wq.domain.typechallenge.messages import MOST_PLAYERS, ModeName
from wq.domain.typechallenge.screen import Screen
from wq.domain.typechallenge.typist import Typist


class Mode:
    fewest, most = 2, MOST_PLAYERS
    has_teams = False
    same_words = False

    def seating(self, typists: list[Typist]) -> list[list[Typist]]:
        """Who sits at each screen."""
        return [[typist] for typist in typists]

    def opponents(self, screen: Screen, screens: Sequence[Screen]) -> list[Screen]:
        """Where a word typed on `screen` may be sent."""
        return []

    def is_over(self, screens: Sequence[Screen], goal: int) -> bool:
        return not any(screen.lives for screen in screens)

    def winners(self, screens: Sequence[Screen]) -> list[Typist]:
        """`screens` are those of the players who did not give up."""
        return []


class Solo(Mode):
    fewest = most = 1


class CoopShared(Mode):
    def seating(self, typists: list[Typist]) -> list[list[Typist]]:
        return [typists]


class Battle(Mode):
    def side(self, screen: Screen) -> Hashable:
        return screen

    def opponents(self, screen: Screen, screens: Sequence[Screen]) -> list[Screen]:
        return [other for other in screens if other.lives and self.side(other) != self.side(screen)]

    def is_over(self, screens: Sequence[Screen], goal: int) -> bool:
        return len({self.side(screen) for screen in screens if screen.lives}) < 2

    def winners(self, screens: Sequence[Screen]) -> list[Typist]:
        last = max(screen.out_at for screen in screens)
        standing = {self.side(screen) for screen in screens if screen.out_at == last}
        return [typist for screen in screens if self.side(screen) in standing for typist in screen.typists]


class Teams(Battle):
    has_teams = True

    def side(self, screen: Screen) -> Hashable:
        return screen.typists[0].team


class Race(Mode):
    same_words = True

    def is_over(self, screens: Sequence[Screen], goal: int) -> bool:
        return super().is_over(screens, goal) or any(screen.typists[0].score >= goal for screen in screens)

    def winners(self, screens: Sequence[Screen]) -> list[Typist]:
        best = max(screen.typists[0].score for screen in screens)
        return [screen.typists[0] for screen in screens if screen.typists[0].score == best > 0]


MODES: dict[ModeName, Mode] = {
    "solo": Solo(),
    "coop": Mode(),
    "coop-shared": CoopShared(),
    "battle": Battle(),
    "teams": Teams(),
    "race": Race(),
}
