from tests.services.store.contract.fixture import Fixture
from tests.services.store.samples import contents


class TranslationsContract(Fixture):
    async def known(self, *words):
        return (await contents(self.store, [], iter(words)))[2]

    async def test_only_the_remembered_words_asked_for_come_back(self):
        await self.store.remember_translations("rete", ["network", "net"])
        await self.store.remember_translations("città", ["city"])
        self.assertEqual(await self.known("rete", "cane"), {"rete": ["network", "net"]})

    async def test_having_no_translation_is_remembered(self):
        await self.store.remember_translations("città", [])
        self.assertEqual(await self.known("città"), {"città": []})

    async def test_later_translations_replace_earlier_ones(self):
        await self.store.remember_translations("rete", ["net"])
        await self.store.remember_translations("rete", ["goal"])
        self.assertEqual(await self.known("rete"), {"rete": ["goal"]})
