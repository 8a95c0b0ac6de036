"""Visits every screen of the dashboard by its key."""

from agytui.ui.bindings import KEYS

LEAVING = ("quit", "demo", "plain_agy", "prompt")
STARTING_AGY = ("model", "effort", "mode")


async def settle(screen):
    """Until every flow has ended or waits in a dialog that takes keys."""
    app = screen.app
    await screen.until(lambda: len(app.screen_stack) > 1 or not [w for w in app.workers if w.group == "flows"])
    await screen.until(lambda: not getattr(app.screen, "_stray_keys", None))


async def back_out(screen):
    await settle(screen)
    for _ in range(9):
        if len(screen.app.screen_stack) == 1 and screen.app.focused is not screen.app.desk.box:
            return
        await screen.press("escape")
        await settle(screen)
    raise AssertionError(f"Esc does not leave this:\n{screen.text}")


async def tour(screen, inside=(), without=STARTING_AGY):
    """Presses every key of the dashboard. Gives the names of the screens that opened."""
    opened = set()
    for binding in KEYS:
        if binding.id and binding.id not in (*LEAVING, *without):
            await screen.press(binding.key.split(",")[0])
            await settle(screen)
            opened.add(type(screen.app.screen).__name__)
            if len(screen.app.screen_stack) > 1:
                await screen.press(*inside)
            await back_out(screen)
    return opened
