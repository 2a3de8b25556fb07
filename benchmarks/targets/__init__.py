"""The servers that can be measured, each with the client that speaks to it."""

from benchmarks.targets.colyseus import Colyseus
from benchmarks.targets.quizzle import Quizzle
from benchmarks.targets.quizzle_websocket import QuizzleWebSocket
from benchmarks.targets.target import Target

PEER: Target = Colyseus()
TARGETS: list[Target] = [Quizzle(), QuizzleWebSocket(), PEER]
