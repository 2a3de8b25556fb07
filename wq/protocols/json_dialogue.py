"""A conversation in JSON, whatever carries its messages."""

from collections.abc import Callable

from wq.domain.events import Event
from wq.domain.refusal import Refusal
from wq.domain.replies import Reply
from wq.protocols.json_codec import decode_request, encode_event, encode_reply
from wq.protocols.link import Link
from wq.services.session import Entrance, Session


class JsonDialogue:
    __slots__ = ("_ending", "_link", "_write", "session")

    def __init__(
        self,
        entrance: Entrance,
        link: Link,
        write: Callable[[bytes], None],
        address: str,
        ending: bytes = b"",
    ) -> None:
        self._link, self._write, self._ending = link, write, ending
        self.session = Session(entrance, self, address)

    def receive(self, message: bytes) -> None:
        request, echo = decode_request(message)
        if not isinstance(request, Refusal):
            self.session.handle(request, echo)
        else:  # A blank line gets no reply, but counts toward the rate.
            self.session.refuse(request, echo if message.strip() else None)

    def refuse(self, refusal: Refusal) -> None:
        self.session.refuse(refusal, b"")

    def reply(self, outcome: Reply | Refusal, tag: bytes | None) -> None:
        if tag is not None:
            self._write(encode_reply(outcome, tag, self.session.language, self._ending))

    def tell(self, event: Event) -> None:
        self._write(encode_event(event, self._ending))

    def hold(self, held: bool) -> None:
        self._link.hold(held)

    def close(self) -> None:
        self._link.close()
