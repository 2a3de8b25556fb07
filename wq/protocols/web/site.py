"""What the HTTP port serves."""

from collections.abc import Mapping
from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.web import server
from twisted.web.resource import Resource

from wq.domain.addresses import Networks
from wq.domain.refusal import Refusal
from wq.protocols.web.assets import load_assets
from wq.protocols.web.channel import IDLE_SECONDS, Channel, Request
from wq.protocols.web.teaching import ListUpload, ResultsDownload, teacher_behind
from wq.protocols.web.upgrade import WebSocketResource
from wq.services.server import Server


class _NotFound(Resource):
    isLeaf = True

    def render_GET(self, request: Request) -> bytes:
        return request.plain(404, "There is no such page.")


class _Health(Resource):
    isLeaf = True

    def __init__(self, services: Server) -> None:
        super().__init__()
        self._matches = services.matches

    def render_GET(self, request: Request) -> bytes:
        """Unhealthy means that it takes no new games, so that a load balancer sends nobody here."""
        problem = self._matches.closed_by
        return request.plain(503, problem) if problem else request.plain(200, "ok")


class Pages(server.Site):
    """Resources by their exact paths."""

    noisy = False
    protocol: Any = Channel

    def __init__(self, clock: IReactorTime, pages: Mapping[bytes, Resource]) -> None:
        self._pages, self._not_found = pages, _NotFound()
        super().__init__(self._not_found, Request, timeout=IDLE_SECONDS, reactor=clock, parsePOSTFormSubmission=False)

    async def may_upload(self, request: Request) -> None:
        raise Refusal("not_teacher")

    def acceptableProtocols(self) -> list[bytes]:
        """Twisted would offer TLS clients HTTP/2 if `h2` happened to be installed."""
        return [b"http/1.1"]

    def getResourceFor(self, request: Any) -> Any:
        return self._pages.get(request.path, self._not_found)

    def startFactory(self) -> None:
        """There is no access log, nor the timer that Twisted keeps for one."""

    def stopFactory(self) -> None:
        pass

    def log(self, request: Any) -> None:
        pass


class Site(Pages):
    def __init__(self, services: Server, proxies: Networks = ()) -> None:
        self._services = services
        pages = {
            b"/ws": WebSocketResource(services.entrance, proxies),
            b"/healthz": _Health(services),
            b"/lists": ListUpload(services),
            b"/results.csv": ResultsDownload(services, "csv"),
            b"/results.xlsx": ResultsDownload(services, "xlsx"),
        }
        super().__init__(services.entrance.clock, {**load_assets(), **pages})

    async def may_upload(self, request: Request) -> None:
        await teacher_behind(self._services, request)
