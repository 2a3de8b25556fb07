"""What the host of a relay decides."""

from attrs import field, frozen
from attrs.validators import ge, instance_of, le

from wq.domain.langames.messages import LONGEST_RULES, MOST_PLAYERS


def checked_rules(rules: str) -> str:
    if "\n" in rules or "\r" in rules or len(rules.encode()) > LONGEST_RULES:
        raise ValueError(f"the rules are one line of at most {LONGEST_RULES} bytes")
    return rules


@frozen(kw_only=True)
class Options:
    """A value out of range raises `ValueError`. With `total_rounds` at 0 a game has no last round."""

    rules: str = field(default="", converter=checked_rules)
    max_players: int = field(default=MOST_PLAYERS, validator=[instance_of(int), ge(1), le(MOST_PLAYERS)])
    auto_start: bool = False
    draw: bool = False
    total_rounds: int = field(default=0, validator=[instance_of(int), ge(0)])
