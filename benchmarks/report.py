"""A scenario's table of medians, beside their targets."""

from collections.abc import Iterator, Sequence
from statistics import median

from attrs import frozen

from benchmarks.scenarios.scenario import Aim, Figures, Measure, Scenario
from benchmarks.targets import PEER


@frozen
class Results:
    scenario: Scenario
    runs: dict[str, list[Figures]]
    skipped_because: str = "it plays none of the chosen targets"

    def values(self, target: str, measure: Measure) -> list[float]:
        return [figures[measure] for figures in self.runs.get(target, ()) if measure in figures]

    def worst(self, measure: Measure) -> float:
        return max((median(values) for target in self.runs if (values := self.values(target, measure))), default=0)

    def measures(self) -> Sequence[Measure]:
        found = {measure: None for runs in self.runs.values() for figures in runs for measure in figures}
        return self.scenario.measures or sorted(found, key=self.worst, reverse=True)

    def ratios(self, measure: Measure) -> Iterator[tuple[str, float, Aim]]:
        """The peer's cost divided by that of each target with an aim."""
        for target, aim in measure.aims.items():
            ours, peers = self.values(target, measure), self.values(PEER.name, measure)
            if ours and peers and median(ours) > 0:
                yield target, median(peers) / median(ours), aim


def table(results: Results) -> str:
    if not results.runs:
        return f"{results.scenario.name}: skipped, because {results.skipped_because}"
    rows = [["", *results.runs, ""]]
    for measure in results.measures():
        medians = [_median(results.values(target, measure), measure) for target in results.runs]
        rows.append([f"  {measure.label}", *medians, "; ".join(_standings(results, measure))])
    return "\n".join([f"{results.scenario.name}: {results.scenario.summary}", *_aligned(rows)])


def _median(values: Sequence[float], measure: Measure) -> str:
    """A figure that has a target also shows its range, by which to judge the noise."""
    if not values:
        return "-"
    has_target = measure.aims or measure.limit or measure.wish
    spread = f" ({_number(min(values))} to {_number(max(values))})" if has_target and len(values) > 1 else ""
    return _number(median(values)) + spread


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _standings(results: Results, measure: Measure) -> Iterator[str]:
    for target, ratio, aim in results.ratios(measure):
        standing = "at the goal" if ratio >= aim.goal else "reached" if ratio >= aim.must else "MISSED"
        yield f"{target} {ratio:.2f}×, {standing} (must reach {aim.must:g}×, goal {aim.goal:g}×)"
    if measure.limit and any(results.values(target, measure) for target in results.runs):
        yield f"{'reached' if results.worst(measure) < measure.limit else 'MISSED'} (under {measure.limit:g})"
    if measure.wish:
        yield f"target: {measure.wish}"


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "   ".join(map(str.ljust, row, widths)).rstrip()
