"""Words with levels and topics, teachers' lists of them, and players who work through them."""

from tests.support.world import now
from wq.domain.words import Entry

DAY = 86_400
GRADED = [
    Entry(f"{topic}{level}{letter}", (f"{letter}{level}{topic}",), level, topic)
    for topic in ("food", "home")
    for level in ("easy", "hard")
    for letter in "abcdef"
]
UNIT = "parola,argomento,traduzione\ncane,animali,dog\ngatto,animali,cat\ntopo,animali,mouse\ncittà,luoghi,city\n"


def teacher_of(world, *pupils):
    teacher = world.player("prof")
    now(world.store.set_teacher("prof", True))
    code = teacher.ok("create_class", classroom="3B")["code"]
    for pupil in pupils:
        pupil.ok("join_class", code=code)
    return teacher


def save_list(world, name="Unit1", text=UNIT, languages=("it", "en")):
    now(world.server.lists.save("prof", name, languages, text.encode()))


def work_through(peer, started, answer=lambda word: "no idea"):
    """From the event named `started` to the last word. Returns each word with its verdict."""
    word, verdicts = peer.event(started)["word"], {}
    while word is not None:
        verdicts[word] = peer.ok("answer", text=answer(word))
        word = verdicts[word]["word"]
    return verdicts


def practise(peer, answer=lambda word: "no idea", **selection):
    """How many words were due and how many new, and each with its verdict."""
    plan = peer.ok("practice", **selection)
    return (plan["due"], plan["new"]), work_through(peer, "practice_started", answer)


def duel_the_bot(peer, answer=lambda word: "no idea", **selection):
    peer.ok("challenge", nick="bot", **selection)
    return work_through(peer, "duel_started", answer)
