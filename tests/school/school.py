"""A `World` with teachers and classes."""

import io

import openpyxl
from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import WORDS, World, now
from wq.domain.school.round import BOARD_SECONDS
from wq.services.admin import actions

ANIMALS = {"gatto": "cat", "cane": "dog", "topo": "mouse"}


def as_text(words):
    return "".join(f"{word};{translation}\n" for word, translation in words.items()).encode()


def as_workbook(rows):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(file)
    return file.getvalue()


def sheets_in(data):
    return {sheet.title: list(map(list, sheet.values)) for sheet in openpyxl.load_workbook(io.BytesIO(data))}


class School(World):
    def appoint(self, nick, revoke=False):
        return now(self.server.operator.act(actions.Teacher(nick, revoke)))

    def teacher(self, nick="prof", classroom="3A"):
        """Logged in, with a class whose join `code` they carry."""
        peer = self.json()
        password = self.appoint(nick).splitlines()[0].split()[-1]
        peer.log_in(nick, password)
        peer.password, peer.code = password, peer.ok("create_class", classroom=classroom)["code"]
        return peer

    def pupils(self, teacher, *names, classroom="3A"):
        """Accounts of the teacher's making, logged in."""
        peers = []
        for slip in teacher.ok("create_pupils", classroom=classroom, names=",".join(names))["accounts"]:
            peers.append(self.json())
            peers[-1].log_in(slip["nick"], slip["password"])
            peers[-1].password = slip["password"]
        return peers

    def upload(self, teacher, name, data, languages=("it", "en")):
        return now(self.server.lists.save(teacher.nick, name, languages, data))

    def at_telnet(self, peer):
        """The same player, on a text connection instead."""
        text = self.text()
        text.welcome = text.say(f"resume {peer.token}")
        return text

    def wait(self, seconds=BOARD_SECONDS):
        """In steps, so that each timer sees its own time."""
        self.clock.pump([0.25] * round(seconds * 4))


class ClassCase(SynchronousTestCase):
    """`prof` teaches `anna` and `bob` in class 3A."""

    def setUp(self):
        self.open_school()

    def open_school(self, entries=WORDS, **options):
        self.world = School(self, entries, **options)
        self.prof = self.world.teacher()
        self.anna, self.bob = self.world.pupils(self.prof, "Anna", "Bob")

    def start(self, **choice):
        return self.prof.ok("start_round", classroom="3A", **choice)

    def results(self, **which):
        return self.prof.ok("results", classroom="3A", **which)

    def marks(self, *fields, **which):
        return {each["nick"]: tuple(each[field] for field in fields) for each in self.results(**which)["pupils"]}

    def reply_with(self, pupil, answers):
        """Answer every word left from `answers`, or else wrongly. Returns whether each was right."""
        marks = {}
        pupil.events("duel_started")
        while word := pupil.word:
            marks[word] = pupil.ok("answer", text=answers.get(word, "no idea"))["correct"]
        return marks

    def play(self, answers, **choice):
        """A round in which only anna answers."""
        self.start(**choice)
        marks = self.reply_with(self.anna, answers)
        self.prof.ok("end_round")
        return marks
