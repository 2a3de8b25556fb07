"""The wording of practice, lists and classes."""

import math
from datetime import UTC, datetime

from wq.domain.practice.messages import PracticeEnded, PracticePlan, PracticeStarted, Statistics
from wq.domain.school import messages
from wq.text.duel import review_table
from wq.text.layout import bar
from wq.text.qr import qr_lines
from wq.text.voice import Lines, Voice, wording

_DAYS_SHOWN, _REFUSED_SHOWN, _LEADERS_SHOWN = 14, 8, 3


@wording
def _plan(voice: Voice, message: PracticePlan) -> Lines:
    return [voice.say("practice_plan", due=message.due, new=message.new)]


@wording
def _practice_started(voice: Voice, message: PracticeStarted) -> Lines:
    return [
        voice.say("practice_started", language=voice.language_name(message.language)),
        voice.say("untimed_word", index=message.index, words=message.words, word=message.word),
    ]


@wording
def _practice_ended(voice: Voice, message: PracticeEnded) -> Lines:
    right = sum(bool(word.correct) for word in message.review)
    summary = voice.say("practice_ended", right=right, words=len(message.review))
    return ["", *review_table(voice, message.review, has_opponent=False), summary]


@wording
def _statistics(voice: Voice, message: Statistics) -> Lines:
    lines = [voice.say("statistics", learned=message.learned, learning=message.learning, due=message.due)]
    if days := message.days[-_DAYS_SHOWN:]:
        rows = [
            (day.date, day.answered, f"{bar(day.right, day.answered, 20)} {day.right / day.answered:.0%}")
            for day in days
        ]
        lines += ["", *voice.table("day answers accuracy", rows)]
    if message.hardest:
        hardest = [(each.word, each.expected, each.wrong, each.asked) for each in message.hardest]
        lines += ["", *voice.table("hardest expected wrong asked", hardest)]
    return lines


@wording
def _lists(voice: Voice, message: messages.ListOfLists) -> Lines:
    if not message.lists:
        return [voice.say("no_lists")]
    rows = [
        (each.name, "-".join(each.languages), each.words, ", ".join(map(voice.term, each.levels + each.topics)))
        for each in message.lists
    ]
    return [*voice.table("list languages words parts", rows), voice.say("list_hint", name=message.lists[0].name)]


@wording
def _classes(voice: Voice, message: messages.ListOfClasses) -> Lines:
    lines = []
    for each in message.classes:
        online = ", ".join(pupil.nick for pupil in each.pupils if pupil.online) or "-"
        lines.append(
            voice.say("class_summary", name=each.name, teacher=each.teacher, pupils=len(each.pupils), online=online)
        )
    return lines or [voice.say("no_classes")]


@wording
def _class(voice: Voice, message: messages.ClassDetails) -> Lines:
    """The code comes last, so that a long list of pupils does not push it off the screen."""
    title = voice.say("class", name=message.name, code=message.code, link=message.link)
    return [*_roll(voice, message), *qr_lines(message.qr), title]


@wording
def _class_changed(voice: Voice, message: messages.ClassChanged) -> Lines:
    return _roll(voice, message)


def _roll(voice: Voice, message: messages.ClassDetails) -> Lines:
    rows = [
        (
            each.nick,
            voice.label("online" if each.online else "offline"),
            f"+{each.extra_time}%" if each.extra_time else "",
        )
        for each in message.pupils
    ]
    return voice.table("nick status extra_time", rows) if rows else [voice.say("no_pupils", name=message.name)]


@wording
def _slips(voice: Voice, message: messages.Slips) -> Lines:
    if len(message.accounts) == 1 and not (slip := message.accounts[0]).name:
        return [voice.say("new_password", nick=slip.nick, password=slip.password)]
    rows = [(each.name, each.nick, each.password) for each in message.accounts]
    created = [*voice.table("name nick password", rows), voice.say("slips")] if rows else []
    return [*created, *(f"{each.name}: {each.message}" for each in message.skipped)]


@wording
def _round_begun(voice: Voice, message: messages.RoundBegun) -> Lines:
    voice.pupils_done = 0
    left_out = [voice.say("left_out", nicks=", ".join(message.left_out))] if message.left_out else []
    return [voice.say("round_begun", pupils=message.pupils), *left_out]


@wording
def _board(voice: Voice, message: messages.RoundBoard) -> Lines:
    """A line whenever somebody finishes, since text cannot be redrawn."""
    done = sum(pupil.done for pupil in message.pupils)
    is_news, voice.pupils_done = done != voice.pupils_done, done
    if not is_news:
        return []
    if not done:
        return [voice.say("round_goes_on", name=message.classroom, seconds=math.ceil(message.seconds))]
    leaders = ", ".join(f"{pupil.nick} {pupil.points}" for pupil in message.pupils[:_LEADERS_SHOWN])
    line = voice.say(
        "board", done=done, pupils=len(message.pupils), seconds=math.ceil(message.seconds), leaders=leaders
    )
    return [line]


@wording
def _report(voice: Voice, message: messages.RoundReport) -> Lines:
    pupils = [(each.nick, each.right, each.wrong, each.unanswered, each.points, each.bonus) for each in message.pupils]
    words = [
        (position, each.word, each.expected, each.right, each.wrong, each.unanswered)
        for position, each in enumerate(message.words, 1)
    ]
    refused = [
        (position, each.word, ", ".join(f"{one.answer} ({one.pupils})" for one in each.refused[:_REFUSED_SHOWN]))
        for position, each in enumerate(message.words, 1)
        if each.refused
    ]
    hint = voice.say("accept_hint", name=message.classroom, number=message.number)
    when = f"{datetime.fromtimestamp(message.ended, UTC):%Y-%m-%d %H:%M} UTC"
    return [
        voice.say("report", name=message.classroom, number=message.number, rounds=message.rounds, when=when),
        *voice.table("nick right wrong unanswered points bonus", pupils),
        "",
        *voice.table("position word expected right wrong unanswered", words),
        *(["", *voice.table("position word refused", refused), hint] if refused else []),
    ]
