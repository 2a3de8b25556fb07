"""Quick and seeded. `FUZZ_EFFORT=100` runs a hundred times as many examples, and other ones each time."""

import os

from hypothesis import settings

EFFORT = int(os.environ.get("FUZZ_EFFORT", "1"))


def examples(count):
    return settings(max_examples=count * EFFORT, derandomize=EFFORT == 1)
