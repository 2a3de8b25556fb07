"""The closed sets of words that commands and messages use."""

from typing import Literal

Language = Literal["en", "it"]
Level = Literal["easy", "medium", "hard"]
ChallengeEnding = Literal["declined", "expired", "cancelled"]
Outcome = Literal["won", "drawn", "lost"]
Strength = Literal["weak", "average", "strong"]
