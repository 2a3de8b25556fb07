"""A school on real sockets."""

import http.client
import json
from types import SimpleNamespace
from urllib.parse import quote, urlencode

from twisted.internet.threads import deferToThread

from tests.protocols.test_websocket import handshake, upgraded
from tests.support.live import LiveCase
from wq.services.admin import actions


def fetch(port, path, token=None, body=None, **query):
    """A GET, or with a `body` a POST."""

    def in_thread():
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        headers = {"Authorization": f"Bearer {quote(token)}"} if token else {}
        try:
            connection.request("GET" if body is None else "POST", f"{path}?{urlencode(query)}", body, headers)
            response = connection.getresponse()
            data = response.read()
        finally:
            connection.close()
        fields = json.loads(data) if response.headers["content-type"] == "application/json" else None
        return SimpleNamespace(status=response.status, headers=response.headers, body=data, json=fields)

    return deferToThread(in_thread)


class LiveSchool(LiveCase):
    def fetch(self, path, token=None, body=None, **query):
        return fetch(self.service.http.number, path, token, body, **query)

    async def websocket(self):
        wire = await self.connect(self.service.http.number)
        wire.transport.write(handshake())
        return await upgraded(wire)

    async def teacher(self, nick, classroom):
        client = await self.player(nick)
        await self.service.server.operator.act(actions.Teacher(nick))
        client.code = (await client.ok("create_class", classroom=classroom))["code"]
        return client

    async def pupil(self, teacher, classroom, name):
        [slip] = (await teacher.ok("create_pupils", classroom=classroom, names=name))["accounts"]
        client = await self.json()
        await client.log_in(slip["nick"], slip["password"])
        return client
