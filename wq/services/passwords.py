"""Argon2id, off the reactor."""

import unicodedata
from collections.abc import Callable
from typing import TypeVar

import argon2

from wq.domain.refusal import Refusal
from wq.services.threads import Offload

LONGEST_PASSWORD = 256
MOST_QUEUED = 1000
OWASP_MINIMUM = argon2.PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)

T = TypeVar("T")


class Passwords:
    def __init__(self, offload: Offload, hasher: argon2.PasswordHasher = OWASP_MINIMUM) -> None:
        self._offload, self._hasher = offload, hasher
        self.queued = 0

    async def hash(self, password: str) -> str:
        """Refuses a password that nobody should set."""
        if not password.strip():
            raise Refusal("empty_password")
        if len(password) > LONGEST_PASSWORD:
            raise Refusal("bad_password", longest=LONGEST_PASSWORD)
        return await self._run(lambda: self._hasher.hash(_as_bytes(password)))

    async def matches(self, password_hash: str, password: str) -> bool:
        def verify() -> bool:
            try:
                return self._hasher.verify(password_hash, _as_bytes(password))
            except argon2.exceptions.VerifyMismatchError:
                return False

        return await self._run(verify)

    async def _run(self, work: Callable[[], T]) -> T:
        if self.queued >= MOST_QUEUED:
            raise Refusal("server_busy")
        self.queued += 1
        try:
            return await self._offload(work)
        finally:
            self.queued -= 1


def _as_bytes(password: str) -> bytes:
    """Keyboards differ in how they compose an accent."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
