import re
from pathlib import Path
from string import Formatter

from twisted.trial.unittest import SynchronousTestCase

import wq
from wq.catalogue import MESSAGES
from wq.domain.vocabulary import TABLE


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


class CatalogueTests(SynchronousTestCase):
    def test_the_languages_have_the_same_messages_and_placeholders(self):
        english, italian = ({key: placeholders(text) for key, text in MESSAGES[each].items()} for each in ("en", "it"))
        self.assertEqual(english, italian)

    def test_every_command_has_help(self):
        needed = {f"help.{row.name}" for row in TABLE} | {f"group.{row.group}" for row in TABLE}
        self.assertEqual(needed - set(MESSAGES["en"]), set())

    def test_no_two_commands_share_a_name(self):
        names = [name for row in TABLE for name in (row.name, *row.aliases)]
        self.assertEqual(len(names), len(set(names)))

    def test_every_cause_of_an_unreadable_list_has_a_message(self):
        source = "".join(path.read_text() for path in Path(wq.__file__).parent.glob("services/wordlists/*.py"))
        causes = re.findall(r'(?:UnreadableList|problem)\(\s*"(\w+)"', source)
        self.assertGreater(len(causes), 15)
        self.assertEqual({f"unreadable.{cause}" for cause in causes} - set(MESSAGES["en"]), set())

    def test_every_refusal_has_a_message(self):
        source = "".join(path.read_text() for path in Path(wq.__file__).parent.rglob("*.py"))
        raised = re.findall(r'Refusal\(\s*"(\w+)"(?:,\s*"(\w+)")?', source)
        self.assertGreater(len(raised), 30)
        self.assertEqual({"error." + "_".join(filter(None, parts)) for parts in raised} - set(MESSAGES["en"]), set())
