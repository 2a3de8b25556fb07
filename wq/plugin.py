"""The two names that twistd's ServiceMaker looks for."""

from collections.abc import Sequence

from twisted.python import usage

from wq.cli import settings_from
from wq.tap import WordQuizzle, make_service


class Options(usage.Options):
    def parseOptions(self, options: Sequence[str] | None = None) -> None:
        self.settings = settings_from(options or [], "twistd wq")


def makeService(options: Options) -> WordQuizzle:
    return make_service(options.settings)
