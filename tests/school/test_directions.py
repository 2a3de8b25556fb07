import re

import segno
from twisted.trial.unittest import SynchronousTestCase

from wq.directions import directions, likeliest_on_lan
from wq.settings import Settings
from wq.text.qr import qr_lines, qr_rows

PORTS = {"port": 1, "pyro_port": 2, "http_port": 3, "langames_port": 4}


def dark_modules(lines):
    """As a dark terminal shows them: the part of a cell that has no ink."""
    return [[cell not in inked for cell in line] for line in lines for inked in ("█▀", "█▄")]


class Directions(SynchronousTestCase):
    def test_the_terminal_draws_the_code_s_modules_inside_a_light_margin(self):
        link = "http://192.168.1.20:7480/#class=ABCD2345"
        drawn = dark_modules(qr_lines(qr_rows(link)))
        expected = [list(map(bool, row)) for row in segno.make_qr(link, error="m", mask=2).matrix_iter(border=2)]
        self.assertEqual(drawn, [*expected, [False] * len(expected)])

    def test_a_server_for_the_network_prints_its_address_and_a_code_of_it(self):
        for public_url, url in [("", "http://192.168.1.20:3/"), ("https://wq.test", "https://wq.test/")]:
            text = "\n".join(directions(Settings(host="0.0.0.0", public_url=public_url), "192.168.1.20", PORTS, 5))
            self.assertEqual(re.findall("█.*█", text), qr_lines(qr_rows(url)))
            self.assertIn(f"Browser:    {url}\n", text)

    def test_a_private_server_prints_no_code_and_says_how_to_open_it(self):
        text = "\n".join(directions(Settings(), "127.0.0.1", PORTS, 5))
        self.assertEqual(("█" in text, "--lan" in text), (False, True))

    def test_the_classroom_s_network_is_preferred_to_bridges_and_tunnels(self):
        addresses = ["127.0.0.1", "169.254.3.4", "100.64.0.9", "172.17.0.1", "10.0.0.5", "192.168.1.20"]
        chosen = [likeliest_on_lan(addresses[:count]) for count in range(2, 7)]
        self.assertEqual(chosen, ["127.0.0.1", *addresses[2:]])
