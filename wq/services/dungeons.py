"""Opening a dungeon."""

from random import Random

from attrs import frozen

from wq.domain.dungeon.messages import EnterDungeon, Scene
from wq.domain.dungeon.rules import Dungeon
from wq.domain.results import DungeonRecord
from wq.services.ids import new_id
from wq.services.lookups import own_account
from wq.services.matches import Matches
from wq.services.session import Session, handles
from wq.services.store.interface import Store


@frozen
class Dungeons:
    _random: Random
    _store: Store
    _matches: Matches

    @handles(EnterDungeon)
    async def enter(self, session: Session, command: EnterDungeon) -> Scene:
        account = await own_account(self._store, session)
        record = account.totals.dungeon or DungeonRecord()
        dungeon = Dungeon(account.nick, record, command.resumable, self._random, new_id)
        self._matches.open(dungeon)
        return dungeon.scene
