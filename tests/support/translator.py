"""Stand-ins for the translation service. Every reply is synthetic: shaped like MyMemory's, but written by hand."""

import json

from twisted.internet import reactor
from twisted.internet.defer import Deferred, DeferredQueue, gatherResults
from twisted.internet.task import deferLater
from twisted.web.http import HTTPChannel
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET, Site

from wq.protocols.tls import encrypted

QUOTA_WARNING = "MYMEMORY WARNING: NOTHING IS LEFT FOR TODAY. NEXT AVAILABLE IN  01 HOURS 02 MINUTES 03 SECONDS"


def reply(best, matches=(), **fields):
    """A body. `matches` are pairs of segment and translation."""
    body = {
        "responseData": {"translatedText": best, "match": 1},
        "quotaFinished": False,
        "responseDetails": "",
        "responseStatus": 200,
        "matches": [{"segment": segment, "translation": text, "match": 0.99} for segment, text in matches],
    }
    return json.dumps(body | fields).encode()


class FakeService:
    """An `ask` for `World`. `known` gives each word its translations, or an exception to raise."""

    def __init__(self, known=(), seconds=0):
        self.known, self.seconds = dict(known), seconds
        self.clock = None
        self.asked = []

    async def __call__(self, word):
        self.asked.append(word)
        if self.seconds:
            await deferLater(self.clock, self.seconds)
        answer = self.known.get(word, [])
        if isinstance(answer, Exception):
            raise answer
        return answer


class Call:
    """A request that the stub holds until the test replies."""

    def __init__(self, request):
        self.request = request
        self.query = {name.decode(): values[0].decode() for name, values in request.args.items()}
        self.word = self.query.get("q")
        self.closed = request.channel.closed

    def start(self, body, status=200, **headers):
        self.request.setResponseCode(status)
        for name, value in headers.items():
            self.request.setHeader(name.replace("_", "-"), value)
        self.request.write(body)

    def finish(self, body, status=200, **headers):
        self.start(body, status, **headers)
        self.request.finish()


class StubService(Resource):
    """An HTTP server on loopback, for as long as `case` runs. With `tls` options it speaks HTTPS."""

    isLeaf = True

    def __init__(self, case, tls=None):
        super().__init__()
        self.asked = []
        self._calls = DeferredQueue()
        self._site = _Site(self, timeout=None)
        self.port = reactor.listenTCP(0, encrypted(self._site, tls) if tls else self._site, interface="127.0.0.1")
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.port.getHost().port}/get"
        case.addCleanup(self._stop)

    def render_GET(self, request):
        call = Call(request)
        self.asked.append(call.word)
        self._calls.put(call)
        return NOT_DONE_YET

    async def calls(self, count):
        """Waits until this many requests are open at once."""
        return [await self._calls.get() for _ in range(count)]

    def _stop(self):
        for channel in self._site.channels:
            if not channel.closed.called:
                channel.transport.abortConnection()
        closing = [channel.closed for channel in self._site.channels]
        return gatherResults([*closing, *filter(None, [self.port.stopListening()])])


class _Site(Site):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.channels = []

    def buildProtocol(self, address):
        channel = _Channel()
        channel.site = channel.factory = self
        channel.requestFactory = self.requestFactory
        self.channels.append(channel)
        return channel

    def log(self, request):
        pass


class _Channel(HTTPChannel):
    def __init__(self):
        super().__init__()
        self.closed = Deferred()

    def connectionLost(self, reason):
        super().connectionLost(reason)
        self.closed.callback(None)
