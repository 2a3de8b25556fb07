"""Ending a run that cannot be trusted."""


class Failure(Exception):
    """A server misbehaved, or the machine cannot run the benchmark. No figure is reported."""


class Skipped(Exception):
    """One scenario needs something that is not installed. The others still run."""
