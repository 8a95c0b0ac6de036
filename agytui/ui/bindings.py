"""The dashboard's keys. An id is the name by which `[keys]` in config.toml gives an action another key."""

from textual.binding import Binding


def _group(title: str, *rows: tuple[str, str, str, str], priority: bool = False) -> list[Binding]:
    """Each row is an id, its keys, its action and its description."""
    group = Binding.Group(title)
    return [Binding(keys, action, text, id=name, priority=priority, group=group) for name, keys, action, text in rows]


KEYS = [
    # With priority, the letters that follow it at once are already text.
    *_group("Conversation", ("prompt", "i", "prompt", "Type a prompt"), priority=True),
    *_group(
        "Conversation",
        ("cancel", "x", "flow('driving.cancel')", "Cancel the turn"),
        ("resume", "r", "flow('driving.resume')", "Go on with the conversation on the screen"),
        ("new", "ctrl+n", "flow('driving.start_afresh')", "Start a new conversation"),
        ("workspace", "w", "flow('driving.change_workspace')", "Change the workspace"),
        ("model", "m", "flow('driving.pick', 'model')", "Model"),
        ("effort", "M", "flow('driving.pick', 'thought_level')", "Effort"),
        ("mode", "p", "flow('driving.pick', 'mode')", "Permission mode"),
        ("next", "n", "flow('looking.next_conversation', 1)", "Next live conversation, or a recent one"),
        ("previous", "N", "flow('looking.next_conversation', -1)", "Previous conversation"),
    ),
    *_group(
        "Accounts",
        ("accounts", "A", "flow('accounts.menu')", "Accounts: sign in, rename, switches and more"),
        ("add_account", "plus", "flow('accounts.add')", "Add an account"),
        ("plain_agy", "a", "flow('accounts.plain_agy')", "Open plain agy as this account"),
        ("refresh", "u", "flow('accounts.refresh')", "Ask agy for quota"),
        ("connect", "C", "flow('accounts.connect')", "Connect agy's status line and hook"),
    ),
    Binding(
        "1", "flow('driving.switch', 1)", "Switch account", key_display="1-9 alt+1-9", group=Binding.Group("Accounts")
    ),
    *(Binding(str(number), f"flow('driving.switch', {number})") for number in range(2, 10)),
    *(Binding(f"alt+{number}", f"flow('driving.switch', {number})", priority=True) for number in range(1, 10)),
    *_group(
        "Keeping the work",
        ("checkpoints", "c", "flow('checkpoints.browse')", "Checkpoints: diffs, restore and undo"),
        ("save", "s", "flow('checkpoints.save')", "Save a checkpoint now"),
        ("handoff", "h", "flow('handoff.review')", "Hand off to a fresh conversation"),
        ("budgets", "b", "flow('budgets.show')", "Budgets and the forecast"),
        ("parked", "W", "flow('parked.take_up')", "Go on with a task that waits for quota"),
        ("trip", "T", "flow('trips.review')", "The latest breaker trip"),
        ("reground", "R", "flow('trips.reground')", "Re-grounding note, after a compaction"),
    ),
    *_group(
        "Looking back",
        ("history", "slash", "flow('history.browse')", "History and search"),
        ("insight", "I", "flow('insight.show')", "Insight: where the quota went"),
        ("events", "e", "flow('looking.events')", "All events and problems"),
    ),
    *_group(
        "agytui",
        ("settings", "comma", "flow('settings.browse')", "Settings"),
        ("doctor", "exclamation_mark", "flow('looking.doctor')", "Doctor: check the set-up"),
        ("demo", "D", "demo", "Play the demo"),
        ("theme", "t", "look('theme')", "Light or dark theme"),
        ("colour_blind", "ctrl+b", "look('colour_blind')", "Colour-blind-safe colours"),
        ("quit", "q", "quit", "Quit"),
    ),
    *_group(
        "agytui",
        ("privacy", "P,f2", "look('private')", "Privacy: hide e-mails and paths"),
        ("palette", "colon,ctrl+p", "command_palette", "Command palette"),
        ("help", "question_mark,f1", "help", "Help with the keys"),
        priority=True,  # so that they work on every screen, and the second key also while typing
    ),
    Binding("escape", "hide_welcome"),
]

TURN = [
    Binding("up,k", "move(-1)", "Previous card", id="turn_previous_card"),
    Binding("down,j", "move(1)", "Next card", id="turn_next_card"),
    Binding("pageup,ctrl+u", "page(-1)", "Page up", id="turn_page_up"),
    Binding("pagedown,ctrl+d", "page(1)", "Page down", id="turn_page_down"),
    Binding("home,g", "first", "To the start", id="turn_to_start"),
    Binding("end,G", "follow", "To the end, and follow it", id="turn_to_end"),
    Binding("enter,space", "fold", "Unfold or fold the card", id="turn_fold"),
    Binding("y", "copy", "Copy the selection, or the card", id="turn_copy"),
    Binding("left_square_bracket", "compaction(-1)", "Previous compaction", id="turn_previous_compaction"),
    Binding("right_square_bracket", "compaction(1)", "Next compaction", id="turn_next_compaction"),
]

ACCOUNTS = [
    Binding("up,k", "move(-1)", "Previous account"),
    Binding("down,j", "move(1)", "Next account"),
    Binding("enter", "switch", "Make it the active account"),
]
