"""The dungeon."""

import textwrap

from attrs import asdict

from wq.client.terminal.canvas import Canvas, Style
from wq.client.terminal.screens.dungeon import DungeonScreen
from wq.client.terminal.views.parts import OUTCOME_STYLES
from wq.text.dungeon import gauges, narration

_GAUGE_STYLES: list[Style] = ["good", "bad", "accent"]


def dungeon(screen: DungeonScreen, canvas: Canvas) -> None:
    app, scene = screen.app, screen.scenes[-1]
    canvas = canvas.middle(min(canvas.rows, 20), 76)
    for row, ((label, value, full), style) in enumerate(zip(gauges(app.voice, scene), _GAUGE_STYLES, strict=True)):
        canvas.put(row, 0, label, "bold")
        canvas.gauge(row, 9, canvas.columns - 14, value, full, style)
        canvas.right(row, str(value), "bold")
    record = textwrap.wrap(app.voice.say("dungeon_record", **asdict(scene.record)), canvas.columns)
    below = canvas.area(canvas.rows - len(record) - 1, 0, canvas.rows, canvas.columns)
    log = canvas.area(3, 0, canvas.rows - below.rows - 3, canvas.columns).box("Dungeon Adventures")
    lines = [
        (line, each is scene)
        for each in screen.scenes
        for line in textwrap.wrap(narration(app.voice, each), log.columns)
    ]
    for row, (line, is_latest) in enumerate(lines[-log.rows :]):
        log.put(row, 0, line, "bold" if is_latest else "dim")
    if scene.outcome:
        below.centre(0, app.say(scene.outcome), OUTCOME_STYLES.get(scene.outcome, "bold"))
    for row, line in enumerate(record, 1):
        below.centre(row, line, "dim")
