import json
import subprocess
import sys

from twisted.trial.unittest import SynchronousTestCase
from websockets.sync.client import connect

from tests.cluster.case import ClusterCase
from tests.cluster.rig import free_ports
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
