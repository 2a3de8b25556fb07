"""Text and JSON, from a teacher in the middle of a game, so that odd arguments get as far as they can."""

import json
import os
import re
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.faults.audit import assert_sound
from tests.faults.crowd import LIKELY, pass_time, school
from tests.fuzz import examples
from tests.fuzz.inputs import ODD_NUMBERS, cuts, in_pieces, rarely_damaged, texts
from tests.support.world import now
from wq.domain.vocabulary import TABLE

GROUP_OF_GAME = {"ping": "teaching", "challenge": "duel", "typing": "typing", "ready": "typing", "dungeon": "dungeon"}
OWN_CONTROLS = re.compile(rb"\xff[\xfb\xfc\xfe].|\r\x1b\[K|\x1b\[[08]m|\r\n", re.DOTALL)

odd = st.sampled_from([*ODD_NUMBERS, None, True, [], {}, "\ud800"]) | texts


def requests_for(row):
    likely_or_odd = {each.name: st.sampled_from(LIKELY[each.name]) | odd for each in row.arguments}
    required = {each.name: likely_or_odd.pop(each.name) for each in row.arguments if each.required}
    return st.fixed_dictionaries({"cmd": st.just(row.name), **required}, optional=likely_or_odd)


def requests(group):
    """Those of one group are the likeliest."""
    each = {row.name: requests_for(row) for row in TABLE}
    return st.sampled_from([*TABLE, *[row for row in TABLE if row.group == group] * 6]).flatmap(
        lambda row: each[row.name]
    )


def as_json(request):
    return json.dumps(request).encode()


def as_text(request, by_name):
    words = [f"{name}={value}" if by_name and name != "cmd" else str(value) for name, value in request.items()]
    return b"/" + " ".join(words).encode(errors="surrogatepass")


def scripts(encoded):
    """How to begin, and the lines to send."""

    return st.one_of(
        st.tuples(st.just(start), st.lists(rarely_damaged(encoded(requests(group))), min_size=8, max_size=15))
        for start, group in GROUP_OF_GAME.items()
    )


class Lines(SynchronousTestCase):
    def setUp(self):
        self.patch(os, "fsync", lambda descriptor: None)

    @contextmanager
    def teacher_who_began(self, start):
        """Afterwards all games run out, and what they saved must load."""
        with ExitStack() as stack:
            world, (teacher, *_) = school(SimpleNamespace(addCleanup=stack.callback))
            teacher.ok("start_round", classroom="3b")
            teacher.ok("end_round")
            if start == "ready":
                teacher.ok("typing")
            teacher.ok(start, nick="bot")
            pass_time(world.clock, 5)
            yield world, teacher
            pass_time(world.clock, 120)
            self.assertEqual(self.flushLoggedErrors(), [])
            world.restart()
            if now(world.store.account("teacher")):
                assert_sound(world.store, "teacher")

    @examples(30)
    @given(scripts(lambda requests: requests.map(as_json)), cuts)
    def test_each_json_line_gets_one_reply(self, script, positions):
        start, lines = script
        with self.teacher_who_began(start) as (world, teacher):
            for line in (re.sub(rb"[\n\0\xff]", b"", line) for line in lines):
                if line.strip() and not teacher.is_closed:
                    for piece in in_pieces(line + b"\n", positions):
                        teacher.write(piece)
                    pass_time(world.clock, 2)
                    self.assertEqual(len(teacher.replies()), 1, line)

    @examples(30)
    @given(scripts(lambda requests: st.builds(as_text, requests, st.booleans())), cuts, st.sampled_from(["en", "it"]))
    def test_typed_lines_get_printable_answers_and_leave_the_connection_usable(self, script, positions, language):
        start, lines = script
        with self.teacher_who_began(start) as (world, teacher):
            typist = world.text()
            typist.say(f"lang {language}\r\nresume {teacher.token}")
            for line in lines:
                for piece in in_pieces(line + b"\r\n", positions):
                    typist.write(piece)
                pass_time(world.clock, 2)
            shown = OWN_CONTROLS.sub(b"", typist.received()).decode()
            self.assertTrue(shown.isprintable(), shown)
            typist.say("\r\n\r\n/lang en")
            pass_time(world.clock, 10)
            self.assertTrue("[PASSWORD]" in typist.say("/help login") or typist.is_closed)
