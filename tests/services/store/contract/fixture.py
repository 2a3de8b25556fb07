from twisted.internet.defer import Deferred, gatherResults

from tests.services.store.samples import add_solitaire, contents
from wq.domain.refusal import Refusal

NICKS = ["anna", "bob", "Niccolò"]


async def outcome(change):
    """`ok`, or the refusal's code and variant."""
    try:
        await change
    except Refusal as refusal:
        return refusal.key.removeprefix("error.")
    return "ok"


def together(*changes):
    return gatherResults([Deferred.fromCoroutine(outcome(change)) for change in changes], consumeErrors=True)


class Fixture:
    def prepare(self):
        """Make an empty place for the data."""
        raise NotImplementedError

    def open_store(self):
        """A new store on that data."""
        raise NotImplementedError

    async def reopen(self):
        await self.store.close()
        return self.open_store()

    async def setUp(self):
        add_solitaire(self)
        self.prepare()
        self.store = self.open_store()
        self.addCleanup(lambda: self.store.close())
        self.addCleanup(self.check_restart)
        await self.register(NICKS)

    async def check_restart(self):
        """Whatever a test did must also survive a restart."""
        before = await self.contents()
        self.store = await self.reopen()
        self.assertEqual(await self.contents(), before)

    def contents(self):
        return contents(self.store, NICKS, ["rete", "città"])

    async def register(self, nicks):
        await self.all_succeed(self.store.create_account(nick, f"hash of {nick}") for nick in nicks)
        return nicks

    async def all_succeed(self, changes):
        self.assertEqual(set(await together(*changes)), {"ok"})

    async def refused(self, code, change):
        before = await self.contents()
        self.assertEqual(await outcome(change), code)
        self.assertEqual(await self.contents(), before)

    async def each(self, field, *nicks):
        return [getattr(await self.store.account(nick), field) for nick in nicks]
