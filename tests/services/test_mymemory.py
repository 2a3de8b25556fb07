"""Reading MyMemory's replies, and duels against a stub of it. All replies here are synthetic."""

import gzip
import json
import os
from pathlib import Path
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st
from twisted.internet import reactor, tcp
from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase
from twisted.web.client import ResponseNeverReceived

from tests.operations.support import certificates, eventually
from tests.support.live import ENGLISH, LiveCase
from tests.support.translator import QUOTA_WARNING, StubService, reply
from tests.support.world import temporary_folder
from wq.protocols.tls import tls_options
from wq.services.mymemory import LARGEST_REPLY, QUOTA_REST_SECONDS, MyMemory, translations_in
from wq.services.translation import REST_SECONDS, ServiceFailed

EXTRA = {"bottiglia": "flask", "quarantadue": "two and forty", "rete": "web"}
PAGE = b"<html><body><h1>Not here</h1></body></html>"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["segment", "translation"]), inner),
)


class ParsingTests(SynchronousTestCase):
    def found(self, word, *args, **fields):
        return translations_in(word, 200, reply(*args, **fields))

    def rest_after(self, status, body):
        return self.assertRaises(ServiceFailed, translations_in, "rete", status, body).rest

    def test_the_best_text_comes_first_and_each_answer_once(self):
        matches = [("rete", "network"), ("Rete.", "the net"), ("RETE", "Web")]
        self.assertEqual(self.found("rete", "net", matches), ["net", "network", "Web"])

    def test_entities_capitals_and_closing_punctuation_are_tidied(self):
        self.assertEqual(self.found("andiamo", "LET&#39;S  GO!"), ["let's go"])

    def test_loose_types_are_read(self):
        self.assertEqual(self.found("rete", "net", responseStatus="200", quotaFinished=None), ["net"])
        no_matches = json.dumps(json.loads(reply("net")) | {"matches": ""}).encode()
        self.assertEqual(translations_in("rete", 200, no_matches), ["net"])
        for best in (None, "", 7):
            self.assertEqual(self.found("rete", best, [(None, "odd"), ("rete", None), ("rete", "net")]), ["net"])

    def test_an_echo_is_no_answer(self):
        for echo in ("città", "Città.", "CITTÀ", "citta", "citta'", "citt&agrave;", "la città", "the città"):
            self.assertEqual(self.found("città", echo, [("città", echo), ("città", "city")]), ["city"], echo)
        self.assertEqual(self.found("l'acqua", "acqua"), [])

    def test_a_match_for_another_segment_is_no_answer_even_as_the_best_text(self):
        for word, segment in [("rete", "prete"), ("rete", "rete fissa"), ("a piedi", "piedi"), ("papà", "papa")]:
            self.assertEqual(self.found(word, "wrong", [(segment, "wrong"), (word, "right")]), ["right"], segment)

    def test_junk_is_no_answer(self):
        junk = ["net 123", "<b>net</b>", "\x1b[2Jnet", "сеть", "???", "one two three four five six", "NO QUERY GIVEN"]
        self.assertEqual(self.found("rete", junk[0], [("rete", text) for text in junk]), [])

    def test_an_error_is_a_failure_whatever_the_status_says(self):
        for status, body in [
            (200, reply("Wrong language", responseStatus="403")),
            (200, reply("INVALID ADDRESS GIVEN")),
            (200, reply("Try again later", responseDetails="Try again later")),
            (200, b'{"responseStatus": 200}'),
            (200, reply("net")[:-9]),
            (200, b"\xff\xfe"),
            (200, b"[" * 100_000),
            (200, PAGE),
            (500, reply("net")),
        ]:
            self.assertEqual(self.rest_after(status, body), REST_SECONDS, body[:80])

    def test_a_spent_quota_rests_for_its_countdown_or_else_an_hour(self):
        self.assertEqual(self.rest_after(429, reply(QUOTA_WARNING, responseStatus=429)), 3723)
        self.assertEqual(self.rest_after(200, reply(QUOTA_WARNING)), 3723)
        self.assertEqual(self.rest_after(429, reply(QUOTA_WARNING.replace("01", "99"))), 24 * 3600)
        self.assertEqual(self.rest_after(429, PAGE), QUOTA_REST_SECONDS)
        self.assertEqual(self.rest_after(200, reply("net", quotaFinished=True)), QUOTA_REST_SECONDS)

    @given(JSON, JSON)
    def test_any_reply_gives_printable_answers_or_a_failure(self, best, matches):
        body = json.dumps({"responseStatus": 200, "responseData": {"translatedText": best}, "matches": matches})
        try:
            found = translations_in("rete", 200, body.encode())
        except ServiceFailed:
            return
        self.assertTrue(all(text and text.isprintable() for text in found), found)


class RequestTests(LiveCase):
    async def test_the_query_has_the_word_the_languages_the_contact_and_the_addresss_own_fields(self):
        stub = StubService(self)
        asking = Deferred.fromCoroutine(MyMemory.over(reactor, stub.url + "?key=k", "a+b@example.org")("sì & no"))
        [call] = await stub.calls(1)
        self.assertEqual(call.query, {"key": "k", "q": "sì & no", "langpair": "it|en", "de": "a+b@example.org"})
        call.finish(gzip.compress(reply("yes and no")), content_encoding="gzip")
        self.assertEqual(await asking, ["yes and no"])
        await call.closed


class HttpsTests(LiveCase):
    def setUp(self):
        self.tls = certificates(self)
        self.stub = StubService(self, tls_options(self.tls.cert, self.tls.key))

    def trust(self, roots):
        self.enterContext(patch.dict(os.environ, SSL_CERT_FILE=roots))

    async def test_the_trusted_roots_are_read_once_at_the_start(self):
        self.trust(self.tls.root)
        ask = MyMemory.over(reactor, self.stub.url, "")
        Path(self.tls.root).unlink()
        for word in ("rete", "bottiglia"):
            asking = Deferred.fromCoroutine(ask(word))
            [call] = await self.stub.calls(1)
            call.finish(reply(EXTRA[word]))
            self.assertEqual(await asking, [EXTRA[word]])
            await call.closed
        await eventually(lambda: not _clients())

    async def test_a_certificate_of_an_unknown_authority_is_refused(self):
        self.trust(certificates(self).root)
        asking = Deferred.fromCoroutine(MyMemory.over(reactor, self.stub.url, "")("rete"))
        await self.assertFailure(asking, ResponseNeverReceived)
        self.assertEqual(self.stub.asked, [])
        await eventually(lambda: not _clients())


def _clients():
    return [each for each in reactor.getReaders() if isinstance(each, tcp.Client)]


class DuelTests(LiveCase):
    def setUp(self):
        self.stub = StubService(self)
        self.folder = temporary_folder(self)

    async def begin(self, **settings):
        self.settings = {"translator_url": self.stub.url, "data_dir": str(self.folder / "data"), **settings}
        self.serve(**self.settings)
        self.players = await self.friends("anna", "bob")
        await self.duel()

    async def duel(self):
        anna, bob = self.players
        await anna.ok("challenge", nick="bob")
        await bob.ok("accept", nick="anna")

    async def translate(self):
        for call in await self.stub.calls(3):
            call.finish(reply(EXTRA[call.word]))

    async def scores(self):
        """Of Anna, who gives the service's answers, and of Bob, who gives the dictionary's."""
        for player, answers in zip(self.players, (EXTRA, ENGLISH), strict=True):
            turn = await player.event("duel_started")
            while turn["word"]:
                turn = await player.ok("answer", text=answers[turn["word"]])
        ended = [await player.event("duel_ended") for player in self.players]
        return [tally["right"] for tally in ended[0]["players"]]

    async def assert_survives(self, respond):
        """The duel is played from the dictionary, the connections are closed, and the next duel asks nothing."""
        await self.begin()
        calls = await self.stub.calls(3)
        for call in calls:
            respond(call)
        self.assertEqual(await self.scores(), [0, 3])
        for call in calls:
            await call.closed
        await self.duel()
        self.assertEqual(await self.scores(), [0, 3])
        self.assertCountEqual(self.stub.asked, EXTRA)

    def bare_list(self):
        path = self.folder / "bare.txt"
        path.write_text("\n".join(EXTRA))
        return str(path)

    async def test_words_are_asked_in_parallel_and_remembered_across_a_restart(self):
        await self.begin()
        await self.translate()
        self.assertEqual(await self.scores(), [3, 3])
        await self.service.stopService()
        self.serve(**self.settings)
        self.players = [await self.json(), await self.json()]
        for player, nick in zip(self.players, ("anna", "bob"), strict=True):
            await player.log_in(nick)
        await self.duel()
        self.assertEqual(await self.scores(), [3, 3])
        self.assertCountEqual(self.stub.asked, EXTRA)

    async def test_stalled_headers_and_bodies_are_closed_at_the_deadline(self):
        await self.assert_survives(lambda call: call.word == "rete" or call.start(reply(EXTRA[call.word])))

    async def test_an_oversize_reply_is_cut_off(self):
        await self.assert_survives(lambda call: call.finish(reply(EXTRA[call.word]) + b" " * LARGEST_REPLY))

    async def test_a_web_page_is_a_failure(self):
        await self.assert_survives(lambda call: call.finish(PAGE, content_type="text/html"))

    async def test_a_redirect_is_not_followed(self):
        await self.assert_survives(lambda call: call.finish(PAGE, 302, location=self.stub.url + "?q=elsewhere"))

    async def test_a_spent_quota_is_a_failure(self):
        await self.assert_survives(lambda call: call.finish(reply(QUOTA_WARNING, responseStatus=429), 429))

    async def test_a_reply_that_is_not_http_is_a_failure(self):
        await self.assert_survives(lambda call: call.request.channel.transport.write(b"\x00\xff nonsense\r\n"))

    async def test_a_broken_compressed_body_is_a_failure(self):
        await self.assert_survives(lambda call: call.finish(PAGE, content_encoding="gzip"))

    async def test_a_dropped_connection_is_a_failure(self):
        await self.assert_survives(lambda call: call.request.channel.transport.abortConnection())

    async def test_a_duel_starts_when_nothing_listens(self):
        await self.stub.port.stopListening()
        await self.begin()
        self.assertEqual(await self.scores(), [0, 3])

    async def test_a_bare_list_plays_from_the_service_alone(self):
        await self.begin(dictionary=self.bare_list())
        await self.translate()
        self.assertEqual(await self.scores(), [3, 0])

    async def test_a_bare_list_that_is_only_echoed_is_an_error_to_both_players(self):
        await self.begin(dictionary=self.bare_list())
        for call in await self.stub.calls(3):
            call.finish(reply(call.word.title(), [("altro", "other")]))
        for player in self.players:
            self.assertEqual((await player.event("match_aborted"))["code"], "too_few_words")
