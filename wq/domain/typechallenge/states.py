"""A room member's states. A signal that is not in the table is refused, so `ready` has no way back."""

from typing import Literal

from wq.domain.refusal import Refusal
from wq.domain.typechallenge.messages import State

Signal = Literal["round_in_progress", "game_init", "player_ready", "game_start", "player_out", "game_end"]

TRANSITIONS: dict[tuple[State, Signal], State] = {
    ("connecting", "round_in_progress"): "waiting",
    ("connecting", "game_init"): "settings",
    ("waiting", "game_end"): "settings",
    ("settings", "player_ready"): "ready",
    ("settings", "game_start"): "waiting",
    ("ready", "game_start"): "running",
    ("running", "player_out"): "out",
    ("running", "game_end"): "settings",
    ("out", "game_end"): "settings",
}


def after(state: State, signal: Signal) -> State:
    if (state, signal) in TRANSITIONS:
        return TRANSITIONS[state, signal]
    raise Refusal("already_ready") if state == "ready" else Refusal("round_running")
