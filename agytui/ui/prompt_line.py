"""The line above the prompt: where a prompt would go, or what Tab would complete."""

from rich.text import Text

from agytui import formats
from agytui.ui.lines import joined, spread
from agytui.ui.pane import Pane


class PromptLine(Pane):
    completions: tuple[str, ...] = ()

    def lines(self, width: int, now: float) -> list[Text]:
        if self.completions:
            first, *rest = self.completions
            return [
                Text.assemble(
                    (" tab ", "key"), joined((Text(first, "bold"), *(Text(c, "muted") for c in rest)), width - 6, "  ")
                )
            ]
        driving = self.scene.driving
        if driving.phase in ("working", "waiting"):
            where = "Steer agy…"
        elif not driving.path:
            where = "Ask agy, in a new conversation…"
        else:
            where = "Ask agy…" if self.scene.is_driven else "Ask agy, in your open conversation…"
        folder, room = formats.short_path(driving.workspace), max(8, width // 2 - len(driving.mode) - 9)
        mode = Text(f"{driving.mode} mode", "muted" if driving.mode in ("default", "plan") else "warn")
        right = joined((Text(folder if len(folder) <= room else f"…{folder[1 - room :]}", "muted"), mode))
        return [spread(Text.assemble((" > ", "key"), (where, "muted")), right + " ", width)]

    async def on_click(self) -> None:
        await self.app.run_action("prompt")
