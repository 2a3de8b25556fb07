"""The files in etc, under the programs that they are for."""

import json
import socket
import subprocess
import sys

import psutil

from tests.operations.support import OperationsCase, certificates, eventually, fetch, over_wss
from tests.support.needs import need_program
from tests.support.process import ROOT
from tests.support.world import temporary_folder
from wq.services.wordlists.reader import LARGEST_FILE
from wq.settings import Settings

NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    include wq.conf;
}
"""
ANNA = {"nick": "anna", "password": "secret"}


def shipped(name, changes):
    text = (ROOT / "etc" / name).read_text()
    for old, new in changes.items():
        assert old in text, old
        text = text.replace(old, new)
    return text


class BehindNginx(OperationsCase):
    async def setUp(self):
        nginx, folder, tls = need_program("nginx", "/usr/sbin/nginx"), temporary_folder(self), certificates(self)
        service = self.serve(trusted_proxies="127.0.0.1")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.front, self.tls = free.getsockname()[1], tls.context
        changes = {
            "listen 443": f"listen 127.0.0.1:{self.front}",
            f"127.0.0.1:{Settings().http_port}": f"127.0.0.1:{service.http.number}",
            "/etc/ssl/wq/fullchain.pem": tls.cert,
            "/etc/ssl/wq/privkey.pem": tls.key,
        }
        (folder / "wq.conf").write_text(shipped("nginx.conf", changes))
        (folder / "nginx.conf").write_text(NGINX)
        process = psutil.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "error.log"])
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        await eventually(lambda: process.poll() is not None or process.net_connections("tcp"))

    async def test_the_page_and_the_health_check_come_through(self):
        self.assertEqual(await fetch(self.front, "/healthz", tls=self.tls), (200, b"ok\n"))
        self.assertIn(b"</html>", (await fetch(self.front, "/", tls=self.tls))[1])
        self.assertEqual((await fetch(self.front, "/metrics", tls=self.tls))[0], 404)

    async def test_a_websocket_is_known_by_its_real_address_whatever_it_claims(self):
        replies = await over_wss(
            self.front,
            self.tls,
            [{"cmd": "register", **ANNA}, {"cmd": "login", **ANNA}, {"cmd": "score"}],
            sock=socket.create_connection(("127.0.0.1", self.front), source_address=("127.0.0.9", 0)),
            additional_headers={"X-Forwarded-For": "192.0.2.1"},
        )
        self.assertEqual([reply["type"] for reply in replies], ["ok"] * 3)
        self.assertIn("anna registered from 127.0.0.9", self.log)

    async def test_the_largest_list_is_uploaded_and_a_larger_one_is_not(self):
        teacher = {"authorization": f"Bearer {(await self.player('anna')).token}"}
        await self.admin("teacher", "anna")
        row = b"%05d" + b"a" * 60 + b"," + b"b" * 61 + b"\n"
        words = b"".join(row % number for number in range(LARGEST_FILE // 128))
        self.assertEqual(len(words), LARGEST_FILE)
        status, body = await fetch(self.front, "/lists", words, self.tls, **teacher)
        self.assertEqual((status, json.loads(body).get("words")), (200, LARGEST_FILE // 128), body)
        self.assertEqual((await fetch(self.front, "/lists", words + b"\n", self.tls, **teacher))[0], 413)

    async def test_a_large_upload_by_no_teacher_is_refused(self):
        status, _ = await fetch(self.front, "/lists", bytes(LARGEST_FILE), self.tls, authorization="Bearer nobody.x")
        self.assertIn(status, (413, 502))  # The server hangs up at once, which nginx may notice first.


class SystemdUnit(OperationsCase):
    def test_systemd_finds_no_fault(self):
        unit = temporary_folder(self) / "wq.service"
        unit.write_text(shipped("wq.service", {"/opt/wq/bin/wq": f"{sys.executable} -m wq"}))
        checked = subprocess.run([need_program("systemd-analyze"), "verify", unit], capture_output=True, text=True)
        self.assertEqual(checked.returncode, 0, checked.stderr)
        self.assertNotIn("wq.service", checked.stderr)

    def test_it_allows_for_the_default_settings(self):
        lines = dict(line.split("=", 1) for line in shipped("wq.service", {}).splitlines() if "=" in line)
        self.assertGreater(int(lines["TimeoutStopSec"]), Settings().drain_seconds)
        self.assertGreater(int(lines["LimitNOFILE"]), Settings().max_connections)
