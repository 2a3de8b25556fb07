"""Simulated typists for `world`."""

import json
import math

from wq.domain.words import Entry

INSTANT = math.inf
PLAIN_WORDS = [Entry(f"par{a}{b}{c}", (f"w{a}{b}{c}",)) for a in "aeiou" for b in "lmnprstv" for c in "aeiou"]
"""200 words: of six letters in Italian, and of four in English."""


def room_of(peers, mode, **settings):
    """The first is the host. Returns the room's number."""
    room = peers[0].ok("typing", mode=mode, **settings)["room"]
    for peer in peers[1:]:
        peer.ok("typing", room=room)
    return room


def get_ready(peers):
    for peer in peers:
        peer.ok("ready")


def pass_time(world, seconds):
    """Each timer fires at its own time, which one long `advance` would not do."""
    end = world.clock.seconds() + seconds
    while (due := _next_timer(world)) < end:
        world.clock.advance(max(0, due - world.clock.seconds()))
    world.clock.advance(end - world.clock.seconds())


def _next_timer(world):
    return min((call.getTime() for call in world.clock.getDelayedCalls()), default=math.inf)


class SimulatedTypist:
    """Types the oldest word that there is time for. `wpm` includes reading and reacting; at 0 it only looks on.

    It sends every optional field, as a full client does, and `traffic` has the time and size of all that passes.
    """

    def __init__(self, peer, wpm):
        self.peer, self.wpm = peer, wpm
        self.seen, self.traffic = [], []
        self.done_at = math.inf
        self._clock, self._words, self._typing = peer.world.clock, {}, None

    def saw(self, kind):
        return [message for message in self.seen if message["type"] == kind]

    def act(self):
        now = self._clock.seconds()
        self._read(now)
        if self._typing in self._words and self.done_at <= now:
            self._send("type", text=self._words.pop(self._typing)[0], at=now * 1000, errors=0, id=len(self.seen))
            self._read(now)
        if self._typing not in self._words:
            ends = ((id, now + self._seconds(word), expires) for id, (word, expires) in self._words.items())
            self._typing, self.done_at = next(((id, end) for id, end, expires in ends if end < expires), (0, math.inf))

    def _seconds(self, word):
        return (len(word) + 1) / 5 * 60 / self.wpm if self.wpm else math.inf

    def _send(self, cmd, **arguments):
        line = json.dumps({"cmd": cmd, **arguments}, separators=(",", ":")).encode() + b"\n"
        self.traffic.append((self._clock.seconds(), len(line)))
        self.peer.write(line)

    def _read(self, now):
        for line in self.peer.received().splitlines(keepends=True):
            self.traffic.append((now, len(line)))
            self.seen.append(message := json.loads(line))
            if message["type"] == "typing_word":
                self._words[message["word_id"]] = message["word"], now + message["ms"] / 1000
            elif message["type"] in ("typing_taken", "typing_missed"):
                self._words.pop(message["word_id"], None)
            if message["type"] == "typing_ended" or message.get("lives") == 0:
                self._words.clear()


def play_round(peers, speeds, seconds=math.inf):
    """Play until the round ends, or for `seconds`. Returns the typists."""
    world, typists = peers[0].world, list(map(SimulatedTypist, peers, speeds))
    end = world.clock.seconds() + seconds
    for typist in typists:
        typist.peer.events()
        typist.peer.send("ready")
    while world.clock.seconds() < end:
        for typist in typists:
            typist.act()
        if any(typist.peer.transport.value() for typist in typists):
            continue
        if any(message["type"] == "typing_ended" for message in typists[0].seen[-3:]):
            break
        due = min(end, _next_timer(world), *(typist.done_at for typist in typists))
        world.clock.advance(max(0, due - world.clock.seconds()))
    return typists
