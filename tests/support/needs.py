"""What some tests need beyond the project itself. Without it they skip, except in CI, where they fail."""

import importlib
import os
import shutil
from unittest import SkipTest


def need(found, what):
    """Returns `found` if it is true. `what` names the thing, and how to get it."""
    if found:
        return found
    if os.environ.get("CI") == "true":
        raise AssertionError(f"CI allows no skips, and this test needs {what}")
    raise SkipTest(f"needs {what}")


def need_program(*names):
    """The path of the first of these that is on PATH."""
    return need(next(filter(None, map(shutil.which, names)), None), f"{names[0]} on PATH")


def need_module(name):
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError:
        module = None
    return need(module, f"the Python package {name.partition('.')[0]}")
