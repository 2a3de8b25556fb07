"""The browser client's files, read once at the start so that serving them needs no disk."""

import gzip
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from twisted.web.resource import Resource

import wq
from wq.catalogue import MESSAGES
from wq.domain.vocabulary import TABLE
from wq.text.parsing import choices

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_ACCEPTS_GZIP = re.compile(rb"\bgzip\b(?! *; *q=0(\.0*)? *(,|$))", re.IGNORECASE)
_SECTIONS_FOR_PAGES = ("web", "label", "term", "monster", "story", "argument")


class Asset(Resource):
    isLeaf = True

    def __init__(self, name: str, content: bytes) -> None:
        super().__init__()
        self.content, self._type = content, _TYPES[Path(name).suffix]
        self._compressed = gzip.compress(content)
        self._tag = b'"%b"' % hashlib.blake2b(content, digest_size=8).hexdigest().encode()

    def render_GET(self, request: Any) -> bytes:
        request.setHeader("content-type", self._type)
        request.setHeader("cache-control", "no-cache")  # Always revalidated, so an upgrade shows at once.
        request.setHeader("vary", "accept-encoding")
        request.setHeader("etag", b"W/" + self._tag)
        if self._tag in (request.getHeader(b"if-none-match") or b""):
            request.setResponseCode(304)
            return b""
        if not _ACCEPTS_GZIP.search(request.getHeader(b"accept-encoding") or b""):
            return self.content
        request.setHeader("content-encoding", "gzip")
        return self._compressed


def load_assets() -> dict[bytes, Asset]:
    """By the path of their URL."""
    return {f"/{name}".removesuffix("index.html").encode(): Asset(name, content) for name, content in _contents()}


def _contents() -> Iterator[tuple[str, bytes]]:
    folder = Path(wq.__file__).with_name("web")
    for path in folder.rglob("*"):
        if path.suffix in _TYPES:
            yield path.relative_to(folder).as_posix(), path.read_bytes()
    for language, messages in MESSAGES.items():
        wanted = {key: text for key, text in messages.items() if key.partition(".")[0] in _SECTIONS_FOR_PAGES}
        yield f"catalogue/{language}.json", msgspec.json.encode(wanted)
    options = {f"{row.name}.{each.name}": choices(each) for row in TABLE for each in row.arguments if choices(each)}
    yield "choices.json", msgspec.json.encode(options)
