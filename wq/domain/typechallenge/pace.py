"""How fast words come. A typist of 40 words a minute lasts about two minutes."""

LEAD_IN_SECONDS = 1.5
LONGEST_ROUND_SECONDS = 900.0

BRISKEST_WPM = 100
"""An empty screen gets its next word early, but no faster than this."""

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
    return 16 + 0.3 * elapsed


def display_seconds(elapsed: float) -> float:
    return max(4.0, 8 - elapsed / 50)
