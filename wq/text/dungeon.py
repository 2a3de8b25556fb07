"""The wording of the dungeon."""

from attrs import asdict

from wq.catalogue import say
from wq.domain.dungeon.messages import DungeonResumed, Scene
from wq.text.layout import bar, width
from wq.text.voice import Lines, Voice, wording

_BAR_WIDTH = 20


def narration(voice: Voice, scene: Scene) -> str:
    monster = say(voice.language, f"monster.{scene.species}")
    line = say(
        voice.language, f"story.{scene.story}", monster=monster, taken=scene.taken, dealt=scene.dealt, drunk=scene.drunk
    )
    return line[0].upper() + line[1:]


def gauges(voice: Voice, scene: Scene) -> list[tuple[str, int, int]]:
    """Each bar's label, value and full value."""
    return [
        (voice.label("you"), scene.health, scene.top_health),
        (voice.label("monster"), scene.monster, scene.top_monster),
        (voice.label("potion"), scene.potion, scene.top_potion),
    ]


@wording
def _scene(voice: Voice, message: Scene) -> Lines:
    shown = gauges(voice, message)
    widest = max(width(label) for label, _, _ in shown)
    bars = [f"  {label:{widest}} [{bar(value, full, _BAR_WIDTH)}] {value}" for label, value, full in shown]
    if message.outcome is None:
        return [narration(voice, message), *bars, voice.say("dungeon_menu")]
    record = voice.say("dungeon_record", **asdict(message.record))
    return [narration(voice, message), *bars, record, voice.say(f"dungeon_{message.outcome}")]


@wording
def _resumed(voice: Voice, message: DungeonResumed) -> Lines:
    return _scene(voice, message.scene)
