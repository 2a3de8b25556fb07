"""Handing work to the database's threads, and turning its failures into refusals."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

import msgspec
import psycopg
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from wq.domain.refusal import Refusal
from wq.services.store.postgres import results
from wq.services.store.postgres.connections import CommitInDoubt, Connection, Pool, in_transaction, one_line
from wq.services.store.postgres.results import Submission
from wq.services.threads import Offload

SETTLING_SECONDS = 60.0
"""How long a result whose commit got no reply waits for the server to come back and say what became of it."""

_RETRY_SECONDS = 0.2
_MOST_IN_A_BATCH = 200

_log = Logger()

P = ParamSpec("P")
T = TypeVar("T")

_Waiting = tuple[Submission, Deferred[Refusal | None]]


class Database:
    """Results that arrive during one transaction share the next one and its fsync."""

    def __init__(self, url: str, offload: Offload) -> None:
        self._pool, self._offload = Pool(url), offload
        self._queue: list[_Waiting] = []
        self._on_rest: list[Deferred[None]] = []
        self._changes_under_way = 0
        self._last_problem = ""
        self._is_closed = self._is_recording = False

    async def read(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        with self._refusing_on_failure("reading"):
            return await self._run(lambda connection: work(connection, *args, **kwargs))

    async def write(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """In one transaction."""
        with self._changing(), self._refusing_on_failure(""):
            return await self._run(partial(in_transaction, lambda connection: work(connection, *args, **kwargs)))

    async def record(self, submission: Submission) -> Refusal | None:
        with self._changing():
            recorded: Deferred[Refusal | None] = Deferred()
            self._queue.append((submission, recorded))
            if not self._is_recording:
                self._is_recording = True
                Deferred.fromCoroutine(self._record_queue())
            return await recorded

    async def close(self, last: Callable[[Connection], None] | None) -> None:
        """Finish the changes that were asked for, and then try `last`."""
        self._is_closed = True
        if self._changes_under_way:
            self._on_rest.append(Deferred())
            await self._on_rest[-1]
        try:
            if last:
                await self._run(last)
        except psycopg.Error as error:
            self._report(error)
        finally:
            self._pool.close()

    async def _run(self, work: Callable[[Connection], T]) -> T:
        value = await self._offload(self._pool.run, time.monotonic(), work)
        self._last_problem = ""
        return value

    async def _record_queue(self) -> None:
        while self._queue:
            batch, self._queue = self._queue[:_MOST_IN_A_BATCH], self._queue[_MOST_IN_A_BATCH:]
            await self._record(batch)
        self._is_recording = False

    async def _record(self, batch: list[_Waiting]) -> None:
        try:
            refusals = await self._run(_recording(batch))
        except CommitInDoubt:
            Deferred.fromCoroutine(self._settle(batch))
        except psycopg.OperationalError as error:  # The server's trouble, which awaits the rest of the queue too.
            batch, self._queue = batch + self._queue, []
            self._fail(batch, error)
        except Exception as error:  # One result's trouble, which must cost other players nothing.
            if len(batch) == 1:
                self._fail(batch, error)
            else:
                for waiting in batch:
                    await self._record([waiting])
        else:
            _answer(batch, refusals)

    async def _settle(self, batch: list[_Waiting]) -> None:
        """Beside the queue, so that later results are refused at once while the server is away."""
        try:
            refusals = await self._offload(self._insist, _recording(batch))
        except Exception as error:
            ids = [submission.result.id for submission, _ in batch]
            _log.error("These results may have been recorded, though their players are told not: {ids}", ids=ids)
            self._fail(batch, error)
        else:
            _answer(batch, refusals)

    def _insist(self, work: Callable[[Connection], T]) -> T:
        """Blocks."""
        deadline = time.monotonic() + SETTLING_SECONDS
        while True:
            try:
                return self._pool.run(time.monotonic(), work)
            except psycopg.OperationalError:
                if self._is_closed or time.monotonic() > deadline:
                    raise
            time.sleep(_RETRY_SECONDS)

    def _fail(self, batch: list[_Waiting], error: Exception) -> None:
        self._report(error)
        _answer(batch, [Refusal("storage_failed") for _ in batch])

    def _report(self, error: Exception) -> None:
        """An outage would otherwise log a line for every request."""
        if (problem := one_line(error)) != self._last_problem:
            self._last_problem = problem
            _log.error("The database failed: {problem}", problem=problem)

    @contextmanager
    def _refusing_on_failure(self, variant: str) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, msgspec.MsgspecError, UnicodeError) as error:
            self._report(error)
            raise Refusal("storage_failed", variant) from None

    @contextmanager
    def _changing(self) -> Iterator[None]:
        if self._is_closed:
            raise Refusal("server_stopping")
        self._changes_under_way += 1
        try:
            yield
        finally:
            self._changes_under_way -= 1
            while self._on_rest and not self._changes_under_way:
                self._on_rest.pop().callback(None)


def _recording(batch: list[_Waiting]) -> Callable[[Connection], list[Refusal | None]]:
    return partial(in_transaction, partial(results.record, batch=[submission for submission, _ in batch]))


def _answer(batch: list[_Waiting], refusals: Sequence[Refusal | None]) -> None:
    for (_, recorded), refusal in zip(batch, refusals, strict=True):
        recorded.callback(refusal)
