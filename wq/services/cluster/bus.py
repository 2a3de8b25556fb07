"""Messages between nodes: in order, one publication a peer a reactor turn.

A call needs no timeout. It fails when the peer's lease ends, and a node that may have missed a message
gives its lease up.
"""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any, TypeVar

import msgspec
from twisted.internet.defer import Deferred, execute, fail
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from wq.domain.refusal import Refusal
from wq.services.session import as_refusal

M = TypeVar("M", bound=msgspec.Struct)
T = TypeVar("T")

_ANSWER, _REFUSAL = "=", "!"
_Item = tuple[str, int, Any]
_decode = msgspec.json.Decoder(tuple[str, list[tuple[str, int, msgspec.Raw]]]).decode

_log = Logger()


class Bus:
    """`peers` are the nodes that this one has dealings with. `before_flush` may still add to the turn's mail."""

    def __init__(self, clock: IReactorTime) -> None:
        self.me = ""
        self.peers: set[str] = set()
        self.before_flush: Callable[[], None] = lambda: None
        self._clock = clock
        self._publish: Callable[[str, bytes], None] | None = None
        self._dead: dict[str, None] = {}
        self._handlers: dict[str, tuple[Callable[[msgspec.Raw], Any], Callable[..., None]]] = {}
        self._outbox: dict[str, list[_Item]] = {}
        self._calls: dict[int, tuple[str, Any, Deferred[Any]]] = {}
        self._early: list[bytes] = []
        self._ids = count(1)
        self._is_flush_due = False

    def on(self, kind: type[M], handler: Callable[[str, M], object]) -> None:
        """`handler` takes the sender and the message. What it returns answers a call."""
        self.on_call(kind, lambda sender, message, respond: respond(handler(sender, message)))

    def on_call(self, kind: type[M], handler: Callable[[str, M, Callable[[object], None]], None]) -> None:
        """Like `on`, for a handler that answers through a callback, so that it can send more right after."""
        self._handlers[kind.__name__] = msgspec.json.Decoder(kind).decode, handler

    def send(self, node: str, message: msgspec.Struct, first: bool = False) -> None:
        self._post(node, (type(message).__name__, 0, message), first)

    def call(self, node: str, message: msgspec.Struct, answer: type[T]) -> Deferred[T]:
        if self._publish is None or node in self._dead:
            return fail(Refusal("cluster_unavailable"))
        id, answered = next(self._ids), Deferred[T]()
        self._calls[id] = node, answer, answered
        self._post(node, (type(message).__name__, id, message))
        return answered

    def flush_soon(self) -> None:
        if not self._is_flush_due:
            self._is_flush_due = True
            self._clock.callLater(0, self._flush)

    def receive(self, data: bytes) -> None:
        if self._publish is None:  # Others can learn that this node has joined before it does.
            self._early.append(data)
            return
        sender, items = _decode(data)
        if sender in self._dead:
            return
        self.peers.add(sender)
        for name, id, body in items:
            with _log.failuresHandled("A message from another node failed"):
                if name in (_ANSWER, _REFUSAL):
                    self._answered(name, id, body)
                else:
                    self._handle(sender, name, id, body)

    def connect(self, me: str, publish: Callable[[str, bytes], None]) -> None:
        self.me, self._publish = me, publish
        early, self._early = self._early, []
        for data in early:
            self.receive(data)

    def disconnect(self) -> None:
        self._publish = None
        self._outbox.clear()
        self._early.clear()
        self._fail_calls(lambda node: True)

    def bury(self, node: str) -> None:
        """Whatever it still says, after a pause for instance, is ignored."""
        self.peers.discard(node)
        self._dead[node] = None
        if len(self._dead) > 1000:
            del self._dead[next(iter(self._dead))]
        self._fail_calls(node.__eq__)

    def _post(self, node: str, item: _Item, first: bool = False) -> None:
        if self._publish is not None and node not in self._dead:
            self.peers.add(node)
            items = self._outbox.setdefault(node, [])
            items.insert(0 if first else len(items), item)
            self.flush_soon()

    def _flush(self) -> None:
        self.before_flush()
        outbox, self._outbox, self._is_flush_due = self._outbox, {}, False
        for node, items in outbox.items():
            if self._publish is not None:
                self._publish(node, msgspec.json.encode((self.me, items)))

    def _handle(self, sender: str, name: str, id: int, body: msgspec.Raw) -> None:
        respond = partial(self._respond, sender, id)
        try:
            decode, handler = self._handlers[name]
            handler(sender, decode(body), respond)
        except Exception as error:
            respond(as_refusal(error))

    def _respond(self, sender: str, id: int, outcome: object) -> None:
        if not id:
            return
        if isinstance(outcome, Refusal):
            self._post(sender, (_REFUSAL, id, (outcome.code, outcome.variant, outcome.details)))
        else:
            self._post(sender, (_ANSWER, id, outcome))

    def _answered(self, name: str, id: int, body: msgspec.Raw) -> None:
        if id not in self._calls:
            return
        _, kind, answered = self._calls.pop(id)
        if name == _ANSWER:
            execute(msgspec.json.decode, body, type=kind).chainDeferred(answered)
        else:
            code, variant, details = msgspec.json.decode(body)
            answered.errback(Refusal(code, variant, **details))

    def _fail_calls(self, is_lost: Callable[[str], object]) -> None:
        for id in [id for id, (node, _, _) in self._calls.items() if is_lost(node)]:
            self._calls.pop(id)[2].errback(Refusal("cluster_unavailable"))
