"""The table of medians and ratios."""

from collections.abc import Iterator, Sequence
from statistics import median

from attrs import frozen

from benchmarks.scenarios.scenario import Aim, Figures, Measure, Scenario
from benchmarks.targets import PEER


@frozen
class Results:
    scenario: Scenario
    runs: dict[str, list[Figures]]

    def values(self, target: str, measure: Measure) -> list[float]:
        return [figures[measure] for figures in self.runs.get(target, ()) if measure in figures]


def table(all_results: Sequence[Results], targets: Sequence[str]) -> str:
    compared = [target for target in targets if target != PEER.name and PEER.name in targets]
    rows = [["", *targets, *(f"{target} against {PEER.name}" for target in compared)]]
    for results in all_results:
        rows.append([f"{results.scenario.name}: {results.scenario.summary}"])
        for measure in results.scenario.measures:
            medians = [_median(results.values(target, measure), measure) for target in targets]
            ratios = [_ratio(results, target, measure) for target in compared]
            rows.append([f"  {measure.label}", *medians, *ratios])
    return "\n".join(_aligned(rows))


def _median(values: Sequence[float], measure: Measure) -> str:
    """A figure that has an aim also shows its range, by which to judge the noise."""
    if not values:
        return "-"
    spread = f" ({_number(min(values))}-{_number(max(values))})" if measure.aims and len(values) > 1 else ""
    return _number(median(values)) + spread


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _ratio(results: Results, target: str, measure: Measure) -> str:
    ours, peers = results.values(target, measure), results.values(PEER.name, measure)
    aim = measure.aims.get(target)
    if not (aim and ours and peers and median(ours) > 0):
        return ""
    ratio = median(peers) / median(ours)
    return f"{ratio:.2f}×, {_standing(ratio, aim)} (must reach {aim.must:g}×, goal {aim.goal:g}×)"


def _standing(ratio: float, aim: Aim) -> str:
    return "at the goal" if ratio >= aim.goal else "reached" if ratio >= aim.must else "MISSED"


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A row of one cell is a heading, and may be wider than its column."""
    widths = [max(map(len, column)) for column in zip(*(row for row in rows if len(row) > 1), strict=True)]
    for row in rows:
        yield "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=False)).rstrip()
