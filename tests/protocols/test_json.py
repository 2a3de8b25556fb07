import json

import attrs
from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World
from wq.domain.vocabulary import EVENTS, TABLE
from wq.protocols.json_codec import encode_event

scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
values = st.recursive(scalars, lambda each: st.lists(each) | st.dictionaries(st.text(), each), max_leaves=4)


class Requests(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.peer = self.world.json()
        self.peer.ok("ping")

    def reply_to(self, line):
        self.peer.write(line + b"\n")
        [reply] = self.peer.replies()
        return reply

    @given(values, st.sampled_from(["ping", "lang", "score", "login", "nonsense", None]))
    def test_any_id_is_echoed_in_success_and_failure(self, id, cmd):
        self.assertEqual(self.peer.ask(cmd, id=id)["id"], id)

    def test_a_request_without_an_id_gets_none_back(self):
        self.assertEqual(self.peer.ask("ping"), {"type": "ok"})
        self.assertEqual(self.peer.ask("score").keys(), {"type", "code", "message"})

    def test_what_is_no_request_gets_one_error(self):
        lines = [b"{", b"{}", b"[]", b"7", b"null", b'{"cmd":"ping"} {}', b"\xc3(", b"[" * 4000]
        for line in [*lines, b'{"id":' + b"[" * 2000 + b"]" * 2000 + b"}", b'{"cmd":"ping","id":1e999}']:
            self.assertEqual(self.reply_to(line)["code"], "bad_request", line)

    def test_a_wrong_or_missing_argument_is_named(self):
        for arguments in ({}, {"password": 7}, {"password": None}, {"password": ["secret"]}):
            reply = self.peer.ask("register", nick="anna", **arguments)
            self.assertEqual(reply["code"], "bad_request")
            self.assertIn("password", reply["message"])

    def test_broken_unicode_is_refused_with_the_id(self):
        for line in (rb'{"cmd":"resume","token":"\ud83d","id":7}', b'{"cmd":"\xe8","id":7}'):
            reply = self.reply_to(line)
            self.assertEqual((reply["code"], reply["id"]), ("bad_request", 7))

    def test_an_unknown_command_gets_a_suggestion(self):
        reply = self.peer.ask("freinds")
        self.assertEqual(reply["code"], "unknown_command")
        self.assertIn('"friends"', reply["message"])

    def test_the_language_changes_messages_and_not_codes(self):
        english = self.peer.ask("score")
        self.peer.ok("lang", language="it")
        italian = self.peer.ask("score")
        self.assertEqual(italian["code"], english["code"])
        self.assertNotEqual(italian["message"], english["message"])

    def test_only_seven_commands_work_before_login(self):
        def is_open(row):
            arguments = {each.name: "x" if each.type is str else 1 for each in row.arguments if each.required}
            return self.world.json().ask(row.name, **arguments).get("code") != "not_logged_in"

        allowed = {"register", "login", "resume", "help", "lang", "ping", "quit"}
        self.assertEqual({row.name for row in TABLE if is_open(row)}, allowed)

    @given(st.sampled_from(TABLE), st.data())
    def test_no_arguments_make_a_command_fail_on_the_server(self, row, data):
        arguments = {argument.name: data.draw(st.text() | st.integers() | values) for argument in row.arguments}
        self.assertNotEqual(World(self).player("anna").ask(row.name, **arguments).get("code"), "internal_error")


class Events(SynchronousTestCase):
    def setUp(self):
        self.world = World(self)
        self.anna, self.bob = self.world.friends("anna", "bob")

    def types(self, peer):
        return [json.loads(line)["type"] for line in peer.received().splitlines()]

    def test_a_reply_comes_before_its_events_and_they_before_the_next_reply(self):
        self.anna.ok("challenge", nick="bob")
        self.bob.events()
        self.bob.write(b'{"cmd":"accept","nick":"anna"}\n{"cmd":"answer","text":"x"}\n')
        self.assertEqual(self.types(self.bob), ["ok", "duel_started", "ok"])

    def test_the_same_holds_for_a_reply_that_waits_for_the_disk(self):
        self.world.duel(self.anna, self.bob)
        self.anna.answer(True, True, True)
        self.bob.answer(True, True)
        self.world.disk.shut()
        self.bob.write(b'{"cmd":"answer","text":"x"}\n{"cmd":"ping"}\n')
        self.assertEqual(self.types(self.bob), [])
        self.world.disk.open()
        self.assertEqual(self.types(self.bob), ["ok", "duel_ended", "ok"])

    def test_who_acts_comes_from_the_connection(self):
        self.anna.ok("challenge", nick="bob", **{"from": "carla", "user": "carla"})
        self.assertEqual(self.bob.event("challenged")["from"], "anna")

    def test_every_event_is_an_object_of_its_type_and_fields(self):
        for name, kind in EVENTS.items():
            fields = attrs.fields_dict(kind)
            expected = {"type": name} | {field.removesuffix("_"): field for field in fields}
            self.assertEqual(json.loads(encode_event(kind(*fields))), expected)
