"""What is measured."""

from benchmarks.scenarios.answers import PACED, SATURATED
from benchmarks.scenarios.duels import DUELS
from benchmarks.scenarios.dungeon import DUNGEON
from benchmarks.scenarios.memory import MEMORY
from benchmarks.scenarios.relay import RELAY
from benchmarks.scenarios.school import SCHOOL
from benchmarks.scenarios.terminal import TERMINAL
from benchmarks.scenarios.typechallenge import TYPING

SCENARIOS = {
    scenario.name: scenario for scenario in (SATURATED, PACED, DUELS, MEMORY, TYPING, DUNGEON, RELAY, TERMINAL, SCHOOL)
}
