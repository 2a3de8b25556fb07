"""Friendships, blocks and presence."""

from contextlib import suppress

from twisted.internet.defer import Deferred

from wq.domain.commands import AddFriend, Block, Friends, RemoveFriend, Unblock
from wq.domain.events import FriendAdded, FriendRemoved, Presence
from wq.domain.nicks import nick_key
from wq.domain.refusal import Refusal
from wq.domain.replies import About, Friend, FriendList
from wq.domain.school.pupils import may_meet
from wq.services.challenges import Challenges
from wq.services.lookups import other_player, own_account
from wq.services.players import Players
from wq.services.reach import Reach
from wq.services.session import Session, handles
from wq.services.store.interface import Store


class Friendships:
    def __init__(self, store: Store, players: Players, reach: Reach, challenges: Challenges) -> None:
        self._store, self._reach, self._challenges = store, reach, challenges
        for observers in (players.on_arrival, players.on_departure):
            observers.append(lambda nick: Deferred.fromCoroutine(self._announce(nick)))

    @handles(AddFriend)
    async def add(self, session: Session, command: AddFriend) -> About:
        nick = session.nick
        other = await other_player(self._store, nick, command.nick)
        if not may_meet(await own_account(self._store, session), other):
            raise Refusal("not_classmates", nick=other.nick)
        await self._store.add_friendship(nick, other.nick)
        self._reach.notify([other.nick], FriendAdded(nick))
        return About(other.nick)

    @handles(RemoveFriend)
    async def remove(self, session: Session, command: RemoveFriend) -> About:
        nick = session.nick
        other = await other_player(self._store, nick, command.nick)
        await self._store.remove_friendship(nick, other.nick)
        self._challenges.cancel_between(nick, other.nick)
        self._reach.notify([other.nick], FriendRemoved(nick))
        return About(other.nick)

    @handles(Block)
    async def block(self, session: Session, command: Block) -> About:
        nick = session.nick
        other = await other_player(self._store, nick, command.nick)
        await self._store.block(nick, other.nick)
        # They may have become friends, and one challenged the other, while the block waited for the disk.
        self._challenges.cancel_between(nick, other.nick)
        if nick in other.friends:
            self._reach.notify([other.nick], FriendRemoved(nick))
        return About(other.nick)

    @handles(Unblock)
    async def unblock(self, session: Session, command: Unblock) -> About:
        nick = session.nick
        other = await other_player(self._store, nick, command.nick)
        await self._store.unblock(nick, other.nick)
        return About(other.nick)

    @handles(Friends)
    async def listing(self, session: Session, command: Friends) -> FriendList:
        account = await own_account(self._store, session)
        statuses = await self._reach.statuses(account.friends)
        friends = [
            Friend(nick, nick in statuses, statuses.get(nick, False)) for nick in sorted(account.friends, key=nick_key)
        ]
        return FriendList(friends, sorted(account.blocked, key=nick_key))

    async def _announce(self, nick: str) -> None:
        with suppress(Refusal):  # The store has logged it, and presence can do without.
            if account := await self._store.account(nick):
                is_online = nick in await self._reach.statuses([nick])
                self._reach.notify(account.friends, Presence(nick, is_online))
