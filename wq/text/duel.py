"""The wording of challenges and duels."""

import math

from attrs import astuple

from wq.domain.events import Challenged, ChallengeEnded, DuelEnded, DuelStarted, OpponentLeft, Progress
from wq.domain.replies import ChallengeMade, PastDuel, Queued, Verdict
from wq.domain.results import ReviewedWord
from wq.text.voice import Lines, Voice, wording

_ANSWER_WIDTH = 24


@wording
def _challenge_made(voice: Voice, message: ChallengeMade) -> Lines:
    if message.accepted:
        return []
    return [voice.say("challenge_made", nick=message.nick, seconds=math.ceil(message.seconds))]


@wording
def _challenged(voice: Voice, message: Challenged) -> Lines:
    chosen = ", ".join(voice.choice(message))
    choice = f" ({chosen})" if chosen else ""
    return [voice.say("challenged", nick=message.from_, choice=choice, seconds=math.ceil(message.seconds))]


@wording
def _challenge_ended(voice: Voice, message: ChallengeEnded) -> Lines:
    return [voice.say(f"challenge_{message.reason}", nick=message.nick)]


@wording
def _duel_started(voice: Voice, message: DuelStarted) -> Lines:
    voice.duel_words = message.words
    seconds = math.ceil(message.seconds)
    return [
        voice.say(
            "duel_started",
            opponent=message.opponent,
            words=message.words,
            seconds=seconds,
            language=voice.language_name(message.language),
        ),
        voice.say("slash_hint"),
        _next_word(voice, message, seconds),
    ]


@wording
def _verdict(voice: Voice, message: Verdict) -> Lines:
    verdict = voice.say(
        "right" if message.correct else "wrong" if message.expected else "wrong_for_now",
        expected=message.expected,
        score=message.score,
    )
    return [verdict, _next_word(voice, message, message.seconds)]


def _next_word(voice: Voice, message: DuelStarted | Verdict, seconds: int | None) -> str:
    if message.word is None:
        return voice.say("all_answered")
    return voice.say(
        "untimed_word" if seconds is None else "word",
        index=message.index,
        words=message.words,
        seconds=seconds,
        word=message.word,
    )


@wording
def _progress(voice: Voice, message: Progress) -> Lines:
    """Only the last is shown: a line for each would cut into what the player is typing."""
    if message.answered < voice.duel_words:
        return []
    return [voice.say("opponent_finished", nick=message.nick, score=message.score)]


@wording
def _opponent_left(voice: Voice, message: OpponentLeft) -> Lines:
    return [voice.say("opponent_gave_up" if message.for_good else "opponent_dropped", nick=message.nick)]


@wording
def _duel_ended(voice: Voice, message: DuelEnded) -> Lines:
    recap = PastDuel(message.winner, message.players, message.review)
    return ["", *_past_duel(voice, recap), voice.say("rematch_hint")]


@wording
def _past_duel(voice: Voice, message: PastDuel) -> Lines:
    return [
        *review_table(voice, message.review),
        "",
        *voice.table("nick right wrong unanswered points bonus", map(astuple, message.players)),
        voice.say("winner", nick=message.winner) if message.winner else voice.say("tie"),
    ]


def review_table(voice: Voice, review: list[ReviewedWord], has_opponent: bool = True) -> Lines:
    def mark(correct: bool | None) -> str:
        return "-" if correct is None else voice.label("mark_right" if correct else "mark_wrong")

    rows = [
        (
            each.word,
            (each.answer or "-")[:_ANSWER_WIDTH],
            each.expected,
            mark(each.correct),
            mark(each.opponent_correct),
        )
        for each in review
    ]
    if has_opponent:
        return voice.table("word your_answer expected you opponent", rows)
    return voice.table("word your_answer expected you", [row[:-1] for row in rows])


@wording
def _queued(voice: Voice, message: Queued) -> Lines:
    return [voice.say("queued", seconds=math.ceil(message.seconds))] if message.seconds else []
