"""The child process of a chore. It stays clear of Twisted, which is slow to import."""

import resource
import sys
from contextlib import suppress
from importlib import import_module

LARGEST_MEMORY = 2**30

if __name__ == "__main__":
    with suppress(ValueError):  # macOS refuses the limit.
        resource.setrlimit(resource.RLIMIT_AS, (LARGEST_MEMORY, LARGEST_MEMORY))
    sys.stdout.buffer.write(getattr(import_module(sys.argv[1]), sys.argv[2])(sys.stdin.buffer.read()))
