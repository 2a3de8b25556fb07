"""What can be checked without a browser."""

import re

from twisted.trial.unittest import SynchronousTestCase

from tests.support.process import ROOT
from wq.catalogue import MESSAGES
from wq.protocols.web.assets import load_assets

SCRIPTS = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "wq/web").rglob("*.js"))


class FileTests(SynchronousTestCase):
    def test_the_client_with_its_larger_catalogue_is_under_150_kib(self):
        sizes = {path: len(asset.content) for path, asset in load_assets().items()}
        catalogues = [sizes.pop(path) for path in list(sizes) if path.startswith(b"/catalogue/")]
        self.assertLess(sum(sizes.values()) + max(catalogues), 150 * 1024)

    def test_every_message_that_a_script_names_is_served(self):
        served = load_assets()[b"/catalogue/en.json"].content.decode()
        keys = {key if "." in key else f"web.{key}" for key in re.findall(r'\bt\("([\w.-]+)"', SCRIPTS)}
        self.assertGreater(len(keys), 50)
        self.assertEqual({key for key in keys if f'"{key}":' not in served}, set())

    def test_every_web_message_is_used(self):
        prefixes, suffixes = re.findall(r"[`.](\w+_)\$\{", SCRIPTS), re.findall(r"\}(_\w+)`", SCRIPTS)
        keys = [key.removeprefix("web.") for key in MESSAGES["en"] if key.startswith("web.")]
        built = [key for key in keys if key.startswith(tuple(prefixes)) or key.endswith(tuple(suffixes))]
        self.assertEqual([key for key in keys if key not in built and f'"{key}"' not in SCRIPTS], [])
