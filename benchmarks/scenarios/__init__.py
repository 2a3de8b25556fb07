"""What is measured."""

from benchmarks.scenarios.answers import PACED, SATURATED
from benchmarks.scenarios.cluster import CLUSTER
from benchmarks.scenarios.commands import COMMANDS
from benchmarks.scenarios.crowd import CROWD
from benchmarks.scenarios.duels import DUELS
from benchmarks.scenarios.dungeon import DUNGEON
from benchmarks.scenarios.memory import MEMORY
from benchmarks.scenarios.million import MILLION
from benchmarks.scenarios.relay import RELAY
from benchmarks.scenarios.school import SCHOOL
from benchmarks.scenarios.start import START
from benchmarks.scenarios.terminal import TERMINAL
from benchmarks.scenarios.typechallenge import TYPING

_COMPARED = (SATURATED, PACED, DUELS, MEMORY)
_ALONE = (CROWD, MILLION, START, COMMANDS, CLUSTER, TYPING, DUNGEON, RELAY, TERMINAL, SCHOOL)

SCENARIOS = {scenario.name: scenario for scenario in (*_COMPARED, *_ALONE)}
