import json
import signal
import subprocess
import sys

from twisted.trial.unittest import SynchronousTestCase
from websockets.sync.client import connect

from tests.cluster.case import ClusterCase
from tests.cluster.rig import free_ports
from tests.operations.support import admin_process
from tests.support.engines import free_port
from tests.support.process import ServerProcess, environment
from tests.support.world import temporary_folder

_IMPORTED = """
import sys
from twisted.internet import reactor
from wq.settings import Settings
from wq.tap import WordQuizzle
WordQuizzle(Settings(data_dir=sys.argv[1], translator_url="off"), reactor)
print(*sys.modules)
"""


class SetUpTests(ClusterCase):
    async def test_haproxy_spreads_players_who_then_play_each_other(self):
        balancer = self.cluster.balancer(free_ports())
        self.addCleanup(balancer.stop)
        anna, bob = await self.friends_at(balancer, balancer)
        homes = [node for node in self.cluster.nodes for each in (anna, bob) if f"{each.nick} registered" in node.log]
        self.assertEqual(len(set(homes)), 2)
        await self.duel(anna, bob)
        await self.win(anna, bob)
        address = f"127.0.0.1:{balancer.ports['http_port']}"
        with connect(f"ws://{address}/ws", origin=f"http://{address}", proxy=None, open_timeout=60) as browser:
            browser.send(json.dumps({"cmd": "resume", "token": anna.token}))
            self.assertEqual(json.loads(browser.recv(60))["nick"], anna.nick)
        await self.assert_told(anna, "closing", "replaced")

    async def test_postgresql_alone_is_a_single_node(self):
        node = self.cluster.node(redis_url="", database_url=self.cluster.postgres.database(self))
        self.addCleanup(node.stop)
        node.start()
        node.wait_until_healthy()
        anna, bob = await self.friends_at(node, node)
        await self.duel(anna, bob)
        await self.win(anna, bob)
        await self.assert_duels(1, anna, bob)

    async def test_the_operator_never_gets_the_json_files_that_a_node_s_folder_still_has(self):
        node = self.cluster.node(redis_url="", database_url=self.cluster.postgres.database(self))
        self.addCleanup(node.stop)
        data = node.folder / "data"
        self.assertEqual(admin_process(data, "teacher", "rossi").returncode, 0)
        node.admin("migrate")
        node.start()
        node.wait_until_healthy()
        anna = await self.at(node)
        self.assertEqual(admin_process(data, "ban", anna.nick).returncode, 0)
        await self.assert_told(anna, "closing", "banned")
        node.stop(signal.SIGKILL)
        self.assertIn("uses PostgreSQL", admin_process(data, "ban", "rossi").stderr)
        self.assertIn("Accounts: 2", node.admin("status"))
        ServerProcess(self, data).stop()
        self.assertIn("Accounts: 1", admin_process(data, "status").stdout)

    def test_nodes_may_share_a_folder_but_not_with_a_server_on_its_files(self):
        folder = temporary_folder(self)
        first, second = (ServerProcess(self, folder, **self.cluster.settings) for _ in range(2))
        self.assertIn("in use by another server", ServerProcess(self, folder).output)
        first.stop()
        self.assertIn("Accounts", admin_process(folder, "status").stdout)
        second.stop()
        self.assertIn("is ready", ServerProcess(self, folder).output)
        self.assertIn("in use by another server", ServerProcess(self, folder, **self.cluster.settings).output)

    def test_a_wrong_redis_password_or_database_stops_the_start(self):
        url = self.cluster.redis.url
        for wrong, refused in [(url.replace("//", "//nobody:guess@"), "AUTH"), (url.replace("/0", "/99"), "SELECT")]:
            server = ServerProcess(self, temporary_folder(self), **self.cluster.settings | {"redis_url": wrong})
            self.assertIn(f"WQ_REDIS_URL: {refused} was refused", server.output)
            self.assertNotIn("guess", server.output)

    def test_a_wrong_redis_address_stops_the_start(self):
        settings = self.cluster.settings | {"redis_url": f"redis://127.0.0.1:{free_port()}"}
        self.assertIn("WQ_REDIS_URL: cannot connect", ServerProcess(self, temporary_folder(self), **settings).output)


class WithoutEnginesTests(SynchronousTestCase):
    def test_redis_with_the_json_store_is_refused(self):
        server = ServerProcess(self, temporary_folder(self), redis_url=f"redis://127.0.0.1:{free_port()}")
        self.assertIn("set WQ_DATABASE_URL too", server.output)
        self.assertEqual(server.process.wait(60), 1)

    def test_a_plain_server_imports_no_driver(self):
        folder = temporary_folder(self)
        modules = subprocess.check_output([sys.executable, "-c", _IMPORTED, folder], env=environment(folder), text=True)
        wanted = {"wq.services.server", "psycopg", "txredisapi", "wq.services.cluster"}
        self.assertEqual(wanted.intersection(modules.split()), {"wq.services.server"})
