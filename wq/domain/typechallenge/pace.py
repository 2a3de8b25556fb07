"""How fast words come. A typist of 40 words a minute lasts about two minutes."""

import math

LEAD_IN_SECONDS = 1.5
LONGEST_ROUND_SECONDS = 900.0

SHORTEST_GAP_SECONDS = 0.85
"""Between a typist's words, on average, with those that opponents send. It bounds the bandwidth."""

HUMAN_LIMIT_WPM = 250

_KEYS_PER_WORD = 5


def keys(word: str) -> int:
    """With the one that ends it."""
    return len(word) + 1


def typing_seconds(key_count: int, wpm: float) -> float:
    return key_count * 60 / (_KEYS_PER_WORD * wpm)


def speed(key_count: int, seconds: float) -> float:
    return typing_seconds(key_count, 1) / max(seconds, 0.001)


def demanded_wpm(elapsed: float) -> float:
    return 16 + 0.35 * elapsed


def display_seconds(elapsed: float) -> float:
    """It has no floor, so that it also beats a typist who can keep up with the shortest gap."""
    return 8 * math.pow(0.5, elapsed / 180)
