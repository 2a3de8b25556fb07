"""Players who send any command with likely arguments, without waiting for replies."""

import msgspec

from tests.support.world import World, now
from wq.domain.school.desk import Desk, OwnList
from wq.domain.words import Entry
from wq.services.wordlists.packing import Contents, Reading, read_and_pack

NICKS = ["teacher", "anna", "bob", "carla", "dario", "elena"]
ENTRIES = [Entry(f"parola{letter}", ("word",), "easy", "food") for letter in "abcdefgh"]
_LIST = msgspec.json.decode(read_and_pack(b"cane,dog\ngatto,cat\ntopo,mouse\n"), type=Reading).contents

LIKELY = {
    "nick": [*NICKS, "bot", "pupil"],
    "password": ["secret", "secret", "wrong"],
    "old": ["secret"],
    "new": ["secret"],
    "page": [1, 2],
    "language": ["en", "it"],
    "level": ["easy", "easy", "hard"],
    "strength": ["weak", "strong"],
    "topic": ["food"],
    "list": ["pets"],
    "reverse": [True, False],
    "text": ["word", "dog", "no idea"],
    "index": [1, 2],
    "game": ["duel", "typing", "dungeon"],
    "count": [1, 100],
    "number": [1],
    "command": ["answer"],
    "mode": ["solo", "coop", "coop-shared", "battle", "teams", "race"],
    "goal": [10],
    "team": [1, 2],
    "percent": [0, 100],
    "at": [0, 5000],
    "errors": [1],
    "resumable": [True],
    "classroom": ["3b", "3b", "3b", "4c"],
    "names": ["Pupil"],
    "words": [1, 2],
    "seconds": [30],
    "word": [1],
    "answer": ["no idea"],
    # These are learned from replies.
    "token": ["none"],
    "code": ["none"],
    "room": [1],
}


def school(case, **options):
    """A world, and everyone in it: all are friends, and the teacher has a word list and a class of three."""
    world = World(case, ENTRIES, words=2, **options)
    peers = world.friends(*NICKS)
    now(world.store.set_teacher("teacher", True))
    now(world.store.update_document(Contents, "pets", lambda _: _LIST))
    desk = Desk(lists={"pets": OwnList("pets", "pets", ("it", "en"), 3)})
    now(world.store.update_document(Desk, "teacher", lambda _: desk))
    code = peers[0].ok("create_class", classroom="3b")["code"]
    for pupil in peers[1:4]:
        pupil.ok("join_class", code=code)
    return world, peers


def pass_time(clock, seconds):
    """Each timer fires at its own time."""
    end = clock.seconds() + seconds
    while (due := min((call.getTime() for call in clock.getDelayedCalls()), default=end)) < end:
        clock.advance(max(due - clock.seconds(), 1e-6))
    clock.advance(max(end - clock.seconds(), 0))


class Actor:
    """One person, on one connection after another. `succeeded` gathers the names of commands."""

    def __init__(self, peer, shared, succeeded):
        self.peer, self.nick, self.token = peer, peer.nick, peer.token
        self.unanswered, self._shared, self._succeeded = [], shared, succeeded
        self._word = "none"

    def send(self, cmd, **arguments):
        if not self.peer.is_closed:
            self.unanswered.append(cmd)
            self.peer.send(cmd, id=cmd, **arguments)
            self.read()

    def improvise(self, row, random):
        """The neighbour is named most, so that one command can build on another."""
        neighbour = NICKS[(NICKS.index(self.nick) + 1) % len(NICKS)]
        likely = (
            LIKELY | self._shared | {"token": [self.token], "nick": LIKELY["nick"] + [neighbour] * 6 + [self.nick] * 2}
        )
        chosen = [each for each in row.arguments if each.required or random.random() < 0.25]
        self.send(row.name, **{each.name: random.choice(likely[each.name]) for each in chosen})

    def play_on(self, game, random):
        if game == "typing":
            self.send(random.choice(["type", "type", "ready"]), text=self._word)
        elif game == "dungeon":
            self.send(random.choice(["fight"] * 6 + ["again", "drink"]))
        else:
            self.send("answer", text=random.choice(LIKELY["text"]))

    def reconnect(self):
        """The old connection is left for the server to close, and returned."""
        old, self.peer, self.unanswered = self.peer, self.peer.world.json(), []
        return old

    def drop(self):
        self.peer.drop()
        self.unanswered.clear()

    def read(self):
        for reply in self.peer.replies():
            assert reply.get("code") != "internal_error", reply
            assert self.peer.is_closed or reply["id"] == self.unanswered.pop(0), reply
            if reply["type"] == "ok":
                self._succeeded.add(reply["id"])
                self.token = reply.get("token", self.token)
                self._shared.update({name: [reply[name]] for name in ("room", "code") if name in reply})
        for event in self.peer.events():
            assert event.get("code") != "internal_error", event
            if event["type"] == "typing_word":
                self._word = event["word"]
