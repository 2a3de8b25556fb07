"""`python -m benchmarks`"""

import argparse
import signal
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from benchmarks.failure import Failure
from benchmarks.machine import describe_machine, prepare_machine
from benchmarks.report import Results, table
from benchmarks.scenarios import SCENARIOS
from benchmarks.scenarios.scenario import Scenario
from benchmarks.targets import TARGETS

N = TypeVar("N", int, float)


def main() -> None:
    flags = _flags()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the server is stopped too.
    try:
        prepare_machine()
        targets = [target for target in TARGETS if target.name in flags.targets]
        versions = [f"{target.name}: {target.prepare()}" for target in targets]
        results = [_measure(SCENARIOS[name], flags.targets, flags.runs, flags.seconds) for name in flags.scenarios]
    except Failure as failure:
        sys.exit(f"benchmarks: {failure}")
    except KeyboardInterrupt:
        sys.exit("benchmarks: interrupted")
    print(describe_machine(), *versions, f"Medians of {flags.runs} × {flags.seconds:g} s", "", sep="\n")
    print(table(results, [target.name for target in targets]))


def _measure(scenario: Scenario, targets: Sequence[str], runs: int, seconds: float) -> Results:
    """The targets take turns, so that a noisy spell falls on all of them."""
    results = Results(scenario, {name: [] for name in scenario.runners if name in targets})
    for run in range(1, runs + 1):
        for name, figures in results.runs.items():
            print(f"{scenario.name}, {name}: run {run} of {runs}", file=sys.stderr)
            figures.append(scenario.runners[name](seconds))
    return results


def _flags() -> argparse.Namespace:
    names = [target.name for target in TARGETS]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure the server under load.")
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=f"{', '.join(SCENARIOS)}; by default all")
    parser.add_argument("--runs", type=_bounded(int, 1), default=3, metavar="N", help="runs for each median [3]")
    parser.add_argument("--seconds", type=_bounded(float, 0.1), default=3, metavar="S", help="measured time a run [3]")
    parser.add_argument("--only", action="append", choices=names, help="measure this target alone; may be repeated")
    flags = parser.parse_intermixed_args()
    if unknown := [name for name in flags.scenarios if name not in SCENARIOS]:
        parser.error(f"there is no scenario {unknown[0]!r}: choose from {', '.join(SCENARIOS)}")
    flags.scenarios = flags.scenarios or list(SCENARIOS)
    flags.targets = flags.only or names
    return flags


def _bounded(kind: Callable[[str], N], least: N) -> Callable[[str], N]:
    def number(text: str) -> N:
        if not least <= (value := kind(text)) <= 600:
            raise argparse.ArgumentTypeError(f"expected a number from {least} to 600")
        return value

    return number


if __name__ == "__main__":
    main()
