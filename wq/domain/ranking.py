"""Places in a ranking."""

from collections.abc import Mapping

from wq.domain.replies import Place


def ranked(scores: Mapping[str, int]) -> list[Place]:
    """Best first. Equal scores share a rank and use up the next: 1, 2, 2, 4."""
    nicks = sorted(sorted(scores, key=str.casefold), key=scores.__getitem__, reverse=True)
    points = list(map(scores.__getitem__, nicks))
    ranks = dict(zip(reversed(points), range(len(points), 0, -1), strict=True))
    return list(map(Place, map(ranks.__getitem__, points), nicks, points))
