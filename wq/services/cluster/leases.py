"""What Redis holds. Each node has one lease, and a key that names a node counts only while that lease lasts.

wq:nodes        the nodes, each scored with the end of its lease by Redis's clock
wq:home:NICK    the node with the player's connection
wq:seat:NICK    the node with their match, whenever that may not be their home
wq:quick:WORDS  a node where somebody waits for a duel
"""

from collections.abc import Collection
from typing import Any

from wq.services.cluster.redis import Redis, digest

LEASE_SECONDS = 6
_SEAT_SECONDS = 24 * 3600

_SCRIPT = """
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
local operation, me = ARGV[1], ARGV[2]
local function lives(node) return node and tonumber(redis.call('ZSCORE', 'wq:nodes', node) or 0) > now end
local function holder(key)
  local node = redis.call('GET', key)
  return lives(node) and node or ''
end
local function nodes()
  redis.call('ZREMRANGEBYSCORE', 'wq:nodes', '-inf', now)
  return redis.call('ZRANGE', 'wq:nodes', 0, -1)
end

if operation == 'join' then
  redis.call('ZREM', 'wq:nodes', ARGV[4])
  local taken, slot = {}, 0
  for _, node in ipairs(nodes()) do taken[tonumber(string.match(node, '^%d+'))] = true end
  while taken[slot] do slot = slot + 1 end
  redis.call('ZADD', 'wq:nodes', now + ARGV[3], slot .. '-' .. me)
  return slot .. '-' .. me
elseif not lives(me) then
  return redis.error_reply('the lease has run out')
elseif operation == 'renew' then
  redis.call('ZADD', 'wq:nodes', now + ARGV[3], me)
  return nodes()
elseif operation == 'holders' then
  local found = {}
  for at, key in ipairs(KEYS) do found[at] = holder(key) end
  return found
elseif operation == 'take' then
  local found = {}
  for at, key in ipairs(KEYS) do
    found[at] = holder(key)
    if found[at] == '' then
      redis.call('SET', key, me)
      found[at] = me
    end
  end
  return found
elseif operation == 'release' then
  if redis.call('GET', KEYS[1]) == me then redis.call('DEL', KEYS[1]) end
elseif operation == 'give' then
  if redis.call('GET', KEYS[1]) == me then redis.call('SET', KEYS[1], ARGV[3]) end
elseif operation == 'meet' then
  local node = holder(KEYS[1])
  if node == '' then redis.call('SET', KEYS[1], me, 'EX', ARGV[3]) else redis.call('DEL', KEYS[1]) end
  return node
end
"""
_DIGEST = digest(_SCRIPT)


def slot_of(node: str) -> int:
    """A small number that no other living node has."""
    return int(node.partition("-")[0])


def unique_of(node: str) -> str:
    """The part of a node's name that it chose before joining, and so can listen and enlist under."""
    return node.partition("-")[2]


class Leases:
    """One node's view, for one life of that node. An empty node name is none."""

    def __init__(self, redis: Redis, me: str) -> None:
        self._redis, self.me = redis, me

    @classmethod
    async def join(cls, redis: Redis, unique: str, previous: str) -> "Leases":
        await redis.load(_SCRIPT)
        return cls(redis, (await cls(redis, unique)._run("join", [], LEASE_SECONDS, previous)).decode())

    async def renew(self) -> list[str]:
        """Returns the living nodes."""
        return await self._nodes("renew", [], LEASE_SECONDS)

    async def resign(self) -> None:
        await self._redis.run("ZREM", "wq:nodes", self.me)

    async def homes(self, nicks: Collection[str]) -> dict[str, list[str]]:
        """Those of `nicks` who are at other nodes, by node."""
        by_node: dict[str, list[str]] = {}
        for nick, node in zip(nicks, await self._nodes("holders", [f"wq:home:{nick}" for nick in nicks]), strict=True):
            if node not in ("", self.me):
                by_node.setdefault(node, []).append(nick)
        return by_node

    async def take_homes(self, nicks: Collection[str]) -> list[str]:
        """Takes those that are free. Returns who then has each."""
        return await self._nodes("take", [f"wq:home:{nick}" for nick in nicks])

    def give_home(self, nick: str, node: str) -> None:
        """Only a holder passes a home on, so it is never wrong about still having one."""
        self._redis.send("EVALSHA", _DIGEST, 1, f"wq:home:{nick}", "give", self.me, node)

    async def seat(self, nick: str) -> str:
        return (await self._nodes("holders", [f"wq:seat:{nick}"]))[0]

    def note_seat(self, nick: str) -> None:
        self._redis.send("SET", f"wq:seat:{nick}", self.me, "EX", _SEAT_SECONDS)

    def release(self, kind: str, nick: str) -> None:
        self._redis.send("EVALSHA", _DIGEST, 1, f"wq:{kind}:{nick}", "release", self.me)

    async def meet(self, words: str, seconds: int) -> str:
        """The node where somebody waits for a duel on these words. If there is none, this one is now it."""
        return str((await self._run("meet", [f"wq:quick:{words}"], seconds)).decode())

    def advertise(self, words: str, node: str, seconds: int) -> None:
        self._redis.send("SET", f"wq:quick:{words}", node, "NX", "EX", seconds)

    async def _nodes(self, operation: str, keys: list[str], *arguments: str | int) -> list[str]:
        return [node.decode() for node in await self._run(operation, keys, *arguments)]

    async def _run(self, operation: str, keys: list[str], *arguments: str | int) -> Any:
        return await self._redis.run("EVALSHA", _DIGEST, len(keys), *keys, operation, self.me, *arguments)
