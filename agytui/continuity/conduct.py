"""What a tool call amounts to: a change to files, or a wait for something that runs elsewhere."""

import re

from agytui.conversations.model import Tool

_WAITING_TOOLS = {"command_status", "manage_task", "manage_subagents", "read_terminal", "schedule", "wait"}
_COMMAND_START = r"(?:^|[;&|(\n]|\bdo )[ \t]*+"
_WAITS = _COMMAND_START + (
    r"(?i:sleep|start-sleep|wait|watch|ps|pgrep|jobs|tail|curl|wget|nc|ping|squeue|pg_isready|gh (?:run|pr checks)"
    r"|kubectl (?:get|logs|rollout|wait)|docker(?:[ -]compose)? (?:ps|logs|inspect)|systemctl (?:status|is-active))\b"
)
_WRITES = (
    _COMMAND_START + r"(?:(?:sed|perl) +(?:-\w+ +){0,4}-\w{0,4}i|patch\b|git +(?:apply|restore|checkout +--)"
    r"|(?:cat|echo|printf)\b[^;&|(>\n]{0,2000}+>>? *+(?!/dev/|&)[^\s>])"
)


def changes_files(tool: Tool) -> bool:
    if tool.action == "run":
        return bool(re.search(_WRITES, tool.target))
    return tool.action in ("edit", "write") and not tool.failed


def waits(tool: Tool) -> bool:
    if tool.action == "run":
        return bool(re.search(_WAITS, tool.target))
    return tool.name in _WAITING_TOOLS or bool(re.search("status|wait|poll", tool.name))
