from tests.browser.case import DESKTOP, PHONE, BrowserCase
from tests.browser.tour import ENGLISH, tour
from tests.support.needs import need
from tests.support.process import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
FAULTS = """async () => {
    const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
    const faults = violations.flatMap(rule => rule.nodes.map(node => `${rule.id} at ${node.target}`));
    const { scrollWidth, clientWidth } = document.documentElement;
    return scrollWidth > clientWidth ? [...faults, "wider than the screen"] : faults;
}"""


class ScreenTests(BrowserCase):
    def check_every_screen(self, device):
        need(AXE.exists(), "axe-core: npm install")
        self.serve(ENGLISH, invite_seconds=120, match_seconds=300)
        # Without motion, no colour is measured halfway through a fade.
        context = self.browser.new_context(reduced_motion="reduce", locale="en-GB", **device)
        context.add_init_script(path=AXE)
        page, requests, faults = self.visit(context=context), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.reload()
        for stop in tour(self, page):
            for theme in ("light", "dark"):
                page.emulate_media(color_scheme=theme)
                self.expect(page.locator("html")).to_have_attribute("data-theme", theme)
                faults += [f"{stop}, {theme}: {fault}" for fault in page.evaluate(FAULTS)]
        self.assertEqual(faults, [])
        self.assertEqual({url[: len(self.url)] for url in requests}, {self.url})

    def test_every_screen_is_accessible_on_a_desktop(self):
        self.check_every_screen(DESKTOP)

    def test_every_screen_is_accessible_on_a_phone(self):
        self.check_every_screen(PHONE)
