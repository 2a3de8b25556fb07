from collections import Counter
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from tests.support.translator import FakeService
from tests.support.world import World, now
from wq.domain.refusal import Refusal
from wq.domain.words import Entry
from wq.services.dealer import Dealer
from wq.services.translation import DEADLINE_SECONDS, Translator


def bare(count):
    return [Entry(f"parola{number}") for number in range(count)]


class DictionaryAloneTests(SynchronousTestCase):
    @given(st.lists(st.booleans(), max_size=40), st.integers(1, 12), st.integers())
    def test_a_deal_is_distinct_translated_words_whenever_there_are_enough(self, translated, count, seed):
        pool = [Entry(f"parola{number}", ("word",) * has) for number, has in enumerate(translated)]
        deal = Deferred.fromCoroutine(Dealer(Clock(), Random(seed), None).deal(pool, count))
        if sum(translated) < count:
            self.assertEqual(self.failureResultOf(deal, Refusal).value.code, "too_few_words")
        else:
            dealt = self.successResultOf(deal)
            self.assertEqual(len(dealt), count)
            self.assertEqual(len({entry for entry in dealt if entry.translations and entry in pool}), count)

    def test_every_order_is_about_as_likely(self):
        pool = [*(Entry(word, ("word",)) for word in "abc"), *bare(4)]
        dealer = Dealer(Clock(), Random(0), None)
        orders = Counter(tuple(now(dealer.deal(pool, 2))) for _ in range(1200))
        self.assertEqual(len(orders), 6)
        self.assertGreater(min(orders.values()), 160)


class WithServiceTests(SynchronousTestCase):
    def begin(self, known, seconds=0):
        self.service, world = FakeService(known, seconds), World(self)
        self.clock = self.service.clock = world.clock
        self.store = world.store
        self.dealer = Dealer(self.clock, Random(0), Translator(self.clock, self.store, self.service))

    def deal(self, pool, count):
        return Deferred.fromCoroutine(self.dealer.deal(pool, count))

    def test_only_the_dealt_words_are_asked_about(self):
        pool = bare(100)
        self.begin({entry.word: ["word"] for entry in pool})
        dealt = self.successResultOf(self.deal(pool, 8))
        self.assertCountEqual(self.service.asked, [entry.word for entry in dealt])

    def test_a_list_that_is_too_short_costs_no_quota(self):
        self.begin({})
        self.failureResultOf(self.deal(bare(2), 3), Refusal)
        self.assertEqual(self.service.asked, [])

    def test_the_few_words_that_the_service_knows_are_found_before_the_deadline(self):
        known = {"parola3": ["three"], "parola20": ["twenty"], "parola41": ["forty-one"]}
        self.begin(known, seconds=0.25)
        deal = self.deal(bare(50), 3)
        self.clock.pump([0.25] * 8)
        self.assertEqual({entry.word: list(entry.translations) for entry in self.successResultOf(deal)}, known)

    def test_replacing_unknown_words_shares_the_one_deadline(self):
        self.begin({}, seconds=1.5)
        deal = self.deal(bare(1000), 3)
        self.clock.advance(1.5)
        self.assertNoResult(deal)
        self.clock.advance(DEADLINE_SECONDS - 1.5)
        self.assertEqual(self.failureResultOf(deal, Refusal).value.code, "too_few_words")

    def test_a_list_that_the_service_does_not_know_spends_little_quota(self):
        self.begin({}, seconds=0.25)
        deal = self.deal(bare(5000), 8)
        self.clock.pump([0.25] * 8)
        self.failureResultOf(deal, Refusal)
        self.assertLess(len(self.service.asked), 200)

    def test_with_the_service_down_the_cache_fills_and_extends_the_deal(self):
        pool = [*bare(2000), Entry("rete", ("net",))]
        self.begin({entry.word: OSError() for entry in pool})
        now(self.store.remember_translations("parola7", ["seven"]))
        now(self.store.remember_translations("rete", ["web"]))
        dealt = self.successResultOf(self.deal(pool, 2))
        self.assertCountEqual(dealt, [Entry("parola7", ("seven",)), Entry("rete", ("net", "web"))])
        self.assertEqual(len(self.service.asked), 1)
