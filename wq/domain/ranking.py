"""Places in a ranking."""

from collections.abc import Mapping

from wq.domain.nicks import nick_key
from wq.domain.replies import Place


def ranked(scores: Mapping[str, int]) -> list[Place]:
    """Best first. Equal scores share a rank and use up the next: 1, 2, 2, 4."""
    places: list[Place] = []
    rank, previous = 0, None
    nicks = sorted(sorted(scores, key=nick_key), key=scores.__getitem__, reverse=True)
    for position, nick in enumerate(nicks, 1):
        if scores[nick] != previous:
            rank, previous = position, scores[nick]
        places.append(Place(rank, nick, scores[nick]))
    return places
