import re
import runpy

from twisted.trial.unittest import SynchronousTestCase

from tests.support.process import ROOT


class DocsTests(SynchronousTestCase):
    def test_generated_pages_are_current(self):
        for path, text in runpy.run_path(str(ROOT / "docs" / "reference.py"))["pages"]().items():
            self.assertEqual(path.read_text(), text, f"{path.name} is out of date: run make docs")

    def test_links_lead_somewhere(self):
        pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("dictionary/*.md")]
        links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())]
        self.assertGreater(len(links), 10)
        self.assertEqual([(page.name, link) for page, link in links if not (page.parent / link).exists()], [])
