"""MyMemory's `get` call, and telling translations from the rest of what it sends."""

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import msgspec
from attrs import frozen
from treq.client import HTTPClient
from twisted.internet.defer import Deferred
from twisted.internet.protocol import Factory, Protocol, connectionDone
from twisted.protocols.tls import TLSMemoryBIOFactory
from twisted.python.failure import Failure
from twisted.web.client import URI, Agent, BrowserLikePolicyForHTTPS, HostnameCachingHTTPSPolicy

from wq.domain.judging import answer_key
from wq.services.translation import ServiceFailed

LARGEST_REPLY = 256 * 1024
QUOTA_REST_SECONDS = 3600
LONGEST_REST_SECONDS = 24 * 3600

_COUNTDOWN = re.compile(rb"(\d{1,2}) HOURS (\d{1,2}) MINUTES (\d{1,2}) SECONDS")
_SERVICE_TALK = re.compile(r"MYMEMORY|INVALID .+|PLEASE SELECT|NO QUERY|QUERY LENGTH")
_ITALIAN_ARTICLE = re.compile(r"^(?:(?:il|lo|la|i|gli|le|un|uno|una) |(?:l|un)' ?)")
_SHORT_PHRASE = re.compile(r"[a-zà-öø-ÿ]{1,30}(?:[ '’-][a-zà-öø-ÿ]{1,30}){0,4}", re.IGNORECASE)


class _Match(msgspec.Struct):
    segment: Any = None
    translation: Any = None


class _Best(msgspec.Struct, rename="camel"):
    translated_text: Any = None


class _Reply(msgspec.Struct, rename="camel"):
    """The service is loose about types: a status may be a string, and no matches an empty string."""

    response_status: int | str
    response_data: _Best
    response_details: Any = None
    quota_finished: bool | None = None
    matches: list[_Match] | str | None = None


@frozen
class MyMemory:
    _client: HTTPClient
    _url: str
    _email: str

    @classmethod
    def over(cls, reactor: Any, url: str, email: str) -> "MyMemory":
        return cls(HTTPClient(Agent(reactor, _policy_for(url))), url, email)

    async def __call__(self, question: str) -> Sequence[str]:
        word, _, pair = question.partition("\t")
        query = {"q": word, "langpair": pair or "it|en"} | ({"de": self._email} if self._email else {})
        response = await self._client.get(self._url, params=query, unbuffered=True, allow_redirects=False)
        body = _Body()
        response.deliverBody(body)
        return translations_in(word, response.code, await body.finished)


def _policy_for(url: str) -> Any:
    """Reads the trusted roots now. Twisted would read them again for each word, on the reactor, at 10 ms a time."""
    policy = HostnameCachingHTTPSPolicy(BrowserLikePolicyForHTTPS())
    address = URI.fromBytes(url.encode())
    if address.scheme == b"https":
        creator: Any = policy.creatorForNetloc(address.host, address.port)
        idle = TLSMemoryBIOFactory(creator, True, Factory.forProtocol(Protocol))
        creator.clientConnectionForTLS(idle.buildProtocol(None))
    return policy


class _Body(Protocol):
    """Unlike treq's collector, this closes the connection when it is cancelled."""

    def __init__(self) -> None:
        self.finished: Deferred[bytes] = Deferred(self._hang_up)
        self._received = bytearray()

    def dataReceived(self, data: bytes) -> None:
        if not self.finished.called:
            self._received += data
            if len(self._received) > LARGEST_REPLY:
                self._hang_up(self.finished)
                self.finished.errback(ServiceFailed("the reply is too large"))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if not self.finished.called:
            self.finished.callback(bytes(self._received))

    def _hang_up(self, _finished: Deferred[bytes]) -> None:
        assert self.transport is not None
        self.transport.loseConnection()


def translations_in(word: str, http_status: int, body: bytes) -> list[str]:
    """The best first. Raises `ServiceFailed` for a reply that says nothing about `word`."""
    if http_status == 429:
        raise _quota_spent(body)
    try:
        reply = msgspec.json.decode(body, type=_Reply)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise ServiceFailed(f"HTTP {http_status} with an unreadable body") from None
    best = _text(reply.response_data.translated_text)
    if reply.quota_finished or str(reply.response_status) == "429" or best.startswith("MYMEMORY WARNING"):
        raise _quota_spent(body)
    # An error's message is in both fields.
    is_error = _SERVICE_TALK.match(best) or (best and best == _text(reply.response_details))
    if http_status != 200 or str(reply.response_status) != "200" or is_error:
        raise ServiceFailed(f"HTTP {http_status} with status {reply.response_status!s:.9}: {best:.80}")
    return _answers(word, best, reply.matches if isinstance(reply.matches, list) else [])


def _answers(word: str, best: str, matches: list[_Match]) -> list[str]:
    segment = _segment_key(word)
    own = [_text(match.translation) for match in matches if _segment_key(match.segment) == segment]
    # The best text is that of the closest match, which may be for another word.
    others = {answer_key(_text(match.translation)) for match in matches} - set(map(answer_key, own))
    echo = _echo_key(word)
    found: dict[str, str] = {}
    for text in (best, *own):
        if _SHORT_PHRASE.fullmatch(text) and not _SERVICE_TALK.match(text) and _echo_key(text) != echo:
            found.setdefault(answer_key(text), text.lower() if text.isupper() else text)
    return [text for key, text in found.items() if key not in others]


def _segment_key(segment: object) -> str:
    """Stricter than `answer_key`: "a piedi" is not "piedi"."""
    return unicodedata.normalize("NFC", _text(segment)).casefold().replace("’", "'")


def _echo_key(text: str) -> str:
    """The word also comes back with an article, or with its accent lost or typed as an apostrophe."""
    letters = unicodedata.normalize("NFD", _ITALIAN_ARTICLE.sub("", answer_key(text)))
    return "".join(filter(str.isalpha, letters))


def _text(value: object) -> str:
    return " ".join(html.unescape(value).split()).strip(' .,;:!?"') if isinstance(value, str) else ""


def _quota_spent(body: bytes) -> ServiceFailed:
    rest = QUOTA_REST_SECONDS
    if countdown := _COUNTDOWN.search(body):
        hours, minutes, seconds = map(int, countdown.groups())
        rest = min(max(60, hours * 3600 + minutes * 60 + seconds), LONGEST_REST_SECONDS)
    return ServiceFailed("the day's quota is spent", rest)
