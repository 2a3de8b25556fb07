"""One core for the server and another for the load."""

import os
import platform
import re
import resource
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from benchmarks.failure import Failure


def prepare_machine() -> None:
    """Pin this process, which is the load, and allow it and its servers every socket that the system will."""
    if sys.platform != "linux" or len(_cores()) < 2:
        raise Failure("Linux and two cores are needed")
    os.sched_setaffinity(0, {_cores()[-1]})
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


@contextmanager
def on_server_core() -> Iterator[None]:
    """A process started meanwhile stays on that core, with all its threads and children."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {_cores()[0]})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}, {len(_cores())} cores, Linux {platform.release()}"


@cache
def _cores() -> list[int]:
    """As they were before any pinning."""
    return sorted(os.sched_getaffinity(0))
