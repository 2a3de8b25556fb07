"""Every command, in an order in which none is refused."""

from benchmarks.scenarios.commands.cast import CLASS, HERO, RIVAL, STRANGER, TEACHER, Cast, Script
from benchmarks.targets.quizzle_server import administer, upload, word_list
from benchmarks.targets.seeding import PASSWORD
from wq.services.admin.actions import Backup, Restore


def reading(cast: Cast) -> None:
    for cmd in ("ping", "help", "friends", "ranking", "score", "review", "export", "stats", "topics", "rooms"):
        cast.time(cast.hero, cmd)
    cast.time(cast.hero, "history", count=100)
    cast.time(cast.hero, "lang", language="en")
    cast.time(cast.teacher, "classes")
    cast.time(cast.teacher, "class", classroom=CLASS)


def befriending(cast: Cast) -> None:
    for cmd in ("add_friend", "remove_friend", "block", "unblock"):
        cast.time(cast.hero, cmd, nick=STRANGER)


def duelling(cast: Cast) -> None:
    hero, rival = cast.hero, cast.rival
    cast.time(hero, "challenge", nick=RIVAL)
    cast.time(hero, "cancel")
    for cmd in ("rematch", "quick"):
        cast.time(hero, cmd)
        hero.ask("cancel")
    for cmd in ("decline", "accept"):
        rival.ask("challenge", nick=HERO)
        cast.time(hero, cmd)
    cast.time(hero, "answer", text="word")
    rival.ask("leave")
    cast.time(hero, "leave")


def practising(cast: Cast) -> None:
    cast.time(cast.hero, "practice")
    cast.hero.ask("leave")


def typing(cast: Cast) -> None:
    hero = cast.hero
    cast.time(hero, "typing", mode="teams")
    cast.time(hero, "clock", at=1000)
    cast.time(hero, "invite", nick=RIVAL)
    cast.time(hero, "team", nick=HERO, team=2)
    cast.time(hero, "handicap", nick=HERO, percent=50)
    cast.time(hero, "setup", mode="solo")
    cast.time(hero, "ready")
    cast.time(hero, "type", text="parola")
    hero.ask("leave")


def fighting(cast: Cast) -> None:
    """`again` is only for a survivor."""
    hero, outcome = cast.hero, "lost"
    while outcome == "lost":
        cast.time(hero, "dungeon")
        cast.time(hero, "drink")
        before = latest = hero.read("history", count=1)
        while latest == before:
            cast.time(hero, "fight")
            latest = hero.read("history", count=1)
        outcome = latest["games"][0]["outcome"]
    cast.time(hero, "again")
    cast.time(hero, "flee")


def enrolling(cast: Cast) -> None:
    cast.time(cast.hero, "join_class", code=cast.class_code())
    cast.time(cast.teacher, "extra_time", classroom=CLASS, nick=HERO, percent=30)
    cast.time(cast.teacher, "remove_pupil", classroom=CLASS, nick=HERO)
    cast.time(cast.teacher, "new_code", classroom=CLASS)


def testing(cast: Cast) -> None:
    cast.time(cast.teacher, "start_round", classroom=CLASS)
    for number, pupil in enumerate(cast.pupils):
        pupil.ask("answer", text=f"guess {number % 10}")
    cast.time(cast.teacher, "end_round")
    cast.time(cast.teacher, "results", classroom=CLASS)
    cast.time(cast.teacher, "accept_answer", classroom=CLASS, number=1, word=1, answer="guess 1")


def listing(cast: Cast) -> None:
    upload(cast.http_port, cast.tokens[TEACHER], "own", word_list(cast.size.list_words))
    cast.time(cast.teacher, "lists")
    cast.time(cast.teacher, "delete_list", list="own")


def founding(cast: Cast) -> None:
    names = [f"pupil{next(cast.serials)}" for _ in range(cast.size.pupils)]
    cast.time(cast.teacher, "create_class", classroom="new")
    cast.time(cast.teacher, "create_pupils", classroom="new", names=",".join(names))
    cast.time(cast.teacher, "reset_password", nick=names[0])
    cast.time(cast.teacher, "delete_class", classroom="new")


def signing_in(cast: Cast) -> None:
    cast.time(cast.hero, "logout")
    cast.time(cast.hero, "register", nick=f"new{next(cast.serials)}", password=PASSWORD)
    token = cast.connect_aside().read("login", nick=HERO, password=PASSWORD)["token"]
    cast.time(cast.hero, "resume", token=token)
    cast.time(cast.hero, "password", old=PASSWORD, new=PASSWORD)
    cast.time(cast.hero, "quit")
    cast.hero = cast.connect()
    cast.time(cast.hero, "login", nick=HERO, password=PASSWORD)


def erasing(cast: Cast) -> None:
    """A backup brings the hero back, and sends everybody else away."""
    backup = str(cast.folder / f"backup{next(cast.serials)}.tar")
    administer(cast.folder, Backup(backup))
    cast.time(cast.hero, "delete_account", password=PASSWORD)
    administer(cast.folder, Restore(backup))
    cast.hero = cast.connect()
    cast.hero.ask("login", nick=HERO, password=PASSWORD)


SCRIPTS: list[Script] = [
    *(reading, befriending, duelling, practising, typing, fighting),
    *(enrolling, testing, listing, founding, signing_in, erasing),
]
"""Reading comes first, while the history is still of its stated size."""
