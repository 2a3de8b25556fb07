"""`python -m benchmarks`"""

import argparse
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from benchmarks.failure import Failure, Skipped
from benchmarks.load.client import TextClient
from benchmarks.machine import describe_machine, prepare_machine
from benchmarks.plot import plot
from benchmarks.report import Results, table
from benchmarks.scenarios import SCENARIOS
from benchmarks.scenarios.scenario import Effort, Scenario
from benchmarks.targets import PEER, TARGETS

N = TypeVar("N", int, float)


def main() -> None:
    flags = _flags()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the server is stopped too.
    try:
        prepare_machine()
        scenarios, effort = [SCENARIOS[name] for name in flags.scenarios], Effort(flags.seconds, flags.scale)
        needed = {name for scenario in scenarios for name in scenario.runners if name in flags.targets}
        targets = [target for target in TARGETS if target.name in needed]
        versions = [f"{target.name}: {target.prepare()}" for target in targets]
        results = [_measure(scenario, flags.targets, flags.runs, effort) for scenario in scenarios]
    except Failure as failure:
        sys.exit(f"benchmarks: {failure}")
    except KeyboardInterrupt:
        sys.exit("benchmarks: interrupted")
    scaled = f", with populations × {flags.scale:g}: the targets are for full size" if flags.scale != 1 else ""
    print(describe_machine(), *versions, f"Medians of {flags.runs} × {flags.seconds:g} s{scaled}", sep="\n")
    for each in results:
        print("", table(each), sep="\n")
    if flags.plot:
        try:
            flags.plot.write_text(plot(results), encoding="utf-8")
        except OSError as error:
            sys.exit(f"benchmarks: {error}")


def _measure(scenario: Scenario, targets: Sequence[str], runs: int, effort: Effort) -> Results:
    """The targets take turns, so that a noisy spell falls on all of them."""
    results = Results(scenario, {name: [] for name in scenario.runners if name in targets})
    for run in range(1, runs + 1):
        for name, figures in results.runs.items():
            print(f"{scenario.name}, {name}: run {run} of {runs}", file=sys.stderr)
            try:
                figures.append(scenario.runners[name](effort))
            except Skipped as reason:
                return Results(scenario, {}, str(reason))
    return results


def _flags() -> argparse.Namespace:
    names = [*(target.name for target in TARGETS), TextClient.name]
    compared = [name for name, scenario in SCENARIOS.items() if PEER.name in scenario.runners]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure the server under load.")
    parser.add_argument(
        "scenarios", nargs="*", metavar="SCENARIO", help=f"{', '.join(SCENARIOS)} or all [{' '.join(compared)}]"
    )
    parser.add_argument("--runs", type=_bounded(int, 1), default=3, metavar="N", help="runs for each median [3]")
    parser.add_argument("--seconds", type=_bounded(float, 0.1), default=3, metavar="S", help="measured time a run [3]")
    parser.add_argument("--only", action="append", choices=names, help="measure this target alone; may be repeated")
    parser.add_argument(
        "--scale", type=_bounded(float, 0.0001), default=1, metavar="F", help="multiplies populations [1]"
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="write an SVG of the ratios to Colyseus")
    flags = parser.parse_intermixed_args()
    if unknown := [name for name in flags.scenarios if name not in (*SCENARIOS, "all")]:
        parser.error(f"there is no scenario {unknown[0]!r}: choose from {', '.join(SCENARIOS)} or all")
    flags.scenarios = list(SCENARIOS) if "all" in flags.scenarios else flags.scenarios or compared
    flags.targets = flags.only or names
    has_both_sides = PEER.name in flags.targets and any(
        each.name in flags.targets for each in TARGETS if each is not PEER
    )
    if flags.plot and not (has_both_sides and set(flags.scenarios) & set(compared)):
        parser.error(f"--plot needs {PEER.name}, a target to compare with it, and one of {', '.join(compared)}")
    return flags


def _bounded(kind: Callable[[str], N], least: N) -> Callable[[str], N]:
    def number(text: str) -> N:
        if not least <= (value := kind(text)) <= 600:
            raise argparse.ArgumentTypeError(f"expected a number from {least} to 600")
        return value

    return number


if __name__ == "__main__":
    main()
