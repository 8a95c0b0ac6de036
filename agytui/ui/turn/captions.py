"""What the live turn says about itself: its titles, and its text when there are no steps."""

from rich.text import Text

from agytui import formats
from agytui.text import clean, one_line
from agytui.ui.lines import hint
from agytui.ui.scene import Scene


def titles(scene: Scene, held: bool) -> tuple[str, str]:
    if scene.viewed is None:
        return "Live turn", ""
    conversation, live = scene.viewed.conversation, scene.survey.live
    kind = "subagent" if conversation.parent else "fork" if conversation.forked_at >= 0 else ""
    title = " · ".join(
        filter(
            None, (one_line(conversation.title, 60) or "Untitled", kind, "driving" if scene.is_driven else "watching")
        )
    )
    if scene.failure:
        return title, f"{scene.failure.cause} · {scene.keys['next']} next"
    others = len(set(live) - {conversation.path})
    notes = (
        f"{others} more live · {scene.keys['next']} next" if others else "",
        f"paused · {scene.keys['turn_to_end']} follows" if held else "",
    )
    return title, " · ".join(filter(None, notes))


def placeholder(scene: Scene) -> list[Text]:
    if scene.failure:
        said = f"Cannot read {clean(formats.short_path(scene.failure.path))}: {scene.failure.cause}"
        return [Text(said, "bad"), Text(), hint(scene.keys["next"], "go to another conversation")]
    if scene.viewed:
        return [Text("This conversation has no steps yet.", "muted")]
    if scene.demo:
        return [Text("Starting Google's engine with a scripted model…", "muted")]
    if scene.found is None:
        return [Text("Looking for conversations…", "muted")]
    return [
        Text("Nothing to watch yet.", "bold"),
        Text("Run agy in another terminal, in any folder, and its turn shows up here."),
        Text(),
        hint(scene.keys["prompt"], "type a prompt here instead"),
        hint(scene.keys["demo"], "play the demo"),
    ]
