"""The ratios to the peer as an SVG. It has no background, and only mid-tones, so it suits light and dark pages."""

from collections.abc import Callable, Iterator, Sequence
from math import log

from benchmarks.report import Results
from benchmarks.scenarios.scenario import Aim

_SUBJECTS = {
    "saturated": "Answers a CPU second, saturated",
    "paced": "Answers a CPU second, paced",
    "duels": "Duels a CPU second",
    "memory": "Players a MiB",
}
_CARRIERS = {"wq": "TCP", "wq-ws": "WebSocket"}

_WIDTH, _TOP, _ROW = 720, 52, 28
_CARRIER_END, _BARS_START, _BARS_WIDTH = 322, 340, 310
_INK, _BAR, _MARK = "#767c85", "#3f8fd6", "#d9730d"


def plot(all_results: Sequence[Results]) -> str:
    rows = [
        (_SUBJECTS[results.scenario.name] if at == 0 else "", _CARRIERS[target], ratio, aim)
        for results in all_results
        for measure in results.measures()
        for at, (target, ratio, aim) in enumerate(results.ratios(measure))
    ]
    shown = [1, 2, *(each for *_, ratio, aim in rows for each in (ratio, aim.goal))]

    def x_of(ratio: float) -> float:
        return _BARS_START + _BARS_WIDTH * log(ratio / min(shown)) / log(max(shown) / min(shown))

    bottom, peer = _TOP + _ROW * len(rows) - _ROW // 2, x_of(1)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" viewBox="0 0 {_WIDTH} {bottom + 28}" role="img" '
        f'font-family="system-ui, sans-serif" font-size="13" fill="{_INK}">',
        "<title>Word Quizzle against Colyseus</title>",
        _text(8, 16, "Word Quizzle against Colyseus: times better, on a log scale", 'font-weight="600"'),
        _must(_WIDTH - 170, 16) + _text(_WIDTH - 160, 16, "must reach"),
        _goal(_WIDTH - 56, 16) + _text(_WIDTH - 44, 16, "goal"),
        f'<path d="M{peer:.1f} {_TOP - _ROW // 2}V{bottom + 4}" stroke="{_INK}" stroke-dasharray="3 3"/>',
        _text(peer, bottom + 16, "Colyseus, 1×", 'text-anchor="middle"'),
        *(part for number, row in enumerate(rows) for part in _row(_TOP + _ROW * number, x_of, *row)),
        "</svg>\n",
    ]
    return "\n".join(filter(None, parts))


def _row(y: int, x_of: Callable[[float], float], subject: str, carrier: str, ratio: float, aim: Aim) -> Iterator[str]:
    yield subject and _text(8, y, subject)
    yield _text(_CARRIER_END, y, carrier, 'text-anchor="end"')
    left, right = sorted([x_of(1), x_of(ratio)])
    yield f'<rect x="{left:.1f}" y="{y - 7}" width="{right - left:.1f}" height="14" rx="2" fill="{_BAR}"/>'
    yield _must(x_of(aim.must), y) + _goal(x_of(aim.goal), y)
    yield _text(x_of(max(ratio, aim.goal)) + 12, y, f"{ratio:.3g}×", 'font-weight="600"')


def _must(x: float, y: int) -> str:
    return f'<path d="M{x:.1f} {y - 11}v22" stroke="{_INK}" stroke-width="3"/>'


def _goal(x: float, y: int) -> str:
    return f'<path d="M{x:.1f} {y - 10}l6 10-6 10-6-10z" fill="{_MARK}"/>'


def _text(x: float, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y + 4}"{style and " "}{style}>{words}</text>'
