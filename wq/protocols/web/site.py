"""What the HTTP port serves."""

from typing import Any

from twisted.web import server
from twisted.web.resource import Resource

from wq.protocols.web.assets import load_assets
from wq.protocols.web.channel import IDLE_SECONDS, Channel, Request
from wq.protocols.web.teaching import ListUpload, ResultsDownload, teacher_behind
from wq.protocols.web.upgrade import WebSocketResource
from wq.services.server import Server


class _Text(Resource):
    isLeaf = True

    def __init__(self, status: int, text: str) -> None:
        super().__init__()
        self._status, self._text = status, text

    def render_GET(self, request: Request) -> bytes:
        return request.plain(self._status, self._text)


class Site(server.Site):
    noisy = False
    protocol: Any = Channel

    def __init__(self, services: Server) -> None:
        self._services, entrance = services, services.entrance
        self._not_found = _Text(404, "There is no such page.")
        super().__init__(
            self._not_found, Request, timeout=IDLE_SECONDS, reactor=entrance.clock, parsePOSTFormSubmission=False
        )
        self._pages = {
            **load_assets(),
            b"/ws": WebSocketResource(entrance),
            b"/healthz": _Text(200, "ok"),
            b"/lists": ListUpload(services),
            b"/results.csv": ResultsDownload(services, "csv"),
            b"/results.xlsx": ResultsDownload(services, "xlsx"),
        }

    async def may_upload(self, request: Request) -> None:
        await teacher_behind(self._services, request)

    def getResourceFor(self, request: Any) -> Any:
        return self._pages.get(request.path, self._not_found)

    def startFactory(self) -> None:
        """There is no access log, nor the timer that Twisted keeps for one."""

    def stopFactory(self) -> None:
        pass

    def log(self, request: Any) -> None:
        pass
