"""What a teacher sends and fetches as a file. The token goes in `Authorization: Bearer`."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, unquote

import msgspec
from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from wq.domain.refusal import Refusal
from wq.domain.terms import Language
from wq.protocols.json_codec import encode_reply
from wq.services.school.exports import as_csv, as_xlsx, tables
from wq.services.server import Server

_STATUSES = {
    "bad_token": 401,
    "not_teacher": 403,
    "no_class": 404,
    "no_round": 404,
    "server_busy": 503,
    "storage_failed": 503,
    "internal_error": 500,
}
_FORMATS = {
    "csv": (as_csv, "text/csv; charset=utf-8"),
    "xlsx": (as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}

_log = Logger()


async def teacher_behind(server: Server, request: Any) -> str:
    """The token is percent-encoded if its nick is not ASCII, or else raw UTF-8."""
    header = (request.getHeader(b"authorization") or b"").decode(errors="replace")
    account, _ = await server.accounts.holder_of(unquote(header.partition(" ")[2].strip()))
    if not account.teacher:
        raise Refusal("not_teacher")
    return account.nick


class _ForTeachers(Resource):
    isLeaf = True

    def __init__(self, server: Server) -> None:
        super().__init__()
        self._server = server

    def _respond(self, request: Any, work: Callable[[Any, str], Awaitable[bytes]]) -> int:
        async def respond() -> None:
            request.setHeader("content-type", "application/json")
            request.setHeader("cache-control", "no-store")
            try:
                body = await work(request, await teacher_behind(self._server, request))
            except Exception as error:
                if not isinstance(error, Refusal):
                    _log.failure("A teacher's request failed")
                refusal = error if isinstance(error, Refusal) else Refusal("internal_error")
                request.setResponseCode(_STATUSES.get(refusal.code, 400))
                if refusal.code == "bad_token":
                    request.setHeader("www-authenticate", "Bearer")
                body = encode_reply(refusal, b"", _language(request))
            if not gone.called:
                request.setHeader("content-length", str(len(body)))
                request.write(body)
                request.finish()

        gone = request.notifyFinish().addErrback(lambda _: None)
        Deferred.fromCoroutine(respond())
        return NOT_DONE_YET


class ListUpload(_ForTeachers):
    """With no `name`, it only says what it understood."""

    def render_POST(self, request: Any) -> int:
        return self._respond(request, self._upload)

    async def _upload(self, request: Any, teacher: str) -> bytes:
        lists, name, data = self._server.lists, _parameter(request, "name"), request.content.getvalue()
        languages = _parameter(request, "from").lower(), _parameter(request, "to").lower()
        understood = await (
            lists.save(teacher, name, languages, data) if name else lists.preview(teacher, languages, data)
        )
        return msgspec.json.encode({"type": "ok", "saved": bool(name), **msgspec.structs.asdict(understood)})


class ResultsDownload(_ForTeachers):
    def __init__(self, server: Server, format: str) -> None:
        super().__init__(server)
        self._format = format

    def render_GET(self, request: Any) -> int:
        return self._respond(request, self._download)

    async def _download(self, request: Any, teacher: str) -> bytes:
        number, language = _parameter(request, "number", "1"), _language(request)
        if not (number.isdecimal() and len(number) < 9):
            raise Refusal("no_round")
        report = await self._server.rounds.report(teacher, _parameter(request, "classroom"), int(number))
        write, content_type = _FORMATS[self._format]
        file = await self._server.chores.run(
            write, msgspec.json.encode([";" if language == "it" else ",", tables(report, language)])
        )
        request.setHeader("content-type", content_type)
        name = f"{report.classroom}-{datetime.fromtimestamp(report.ended, UTC):%Y-%m-%d}.{self._format}"
        request.setHeader("content-disposition", f"attachment; filename*=UTF-8''{quote(name)}")
        return file


def _parameter(request: Any, name: str, default: str = "") -> str:
    values: list[bytes] = request.args.get(name.encode(), [])
    return values[0].decode(errors="replace") if values else default


def _language(request: Any) -> Language:
    return "it" if _parameter(request, "lang") == "it" else "en"
