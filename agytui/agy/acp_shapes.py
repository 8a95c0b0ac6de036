"""Reads the objects that `agy acp` sends."""

from msgspec.structs import replace

from agytui.agy.fields import Json, child, children, label, number, text
from agytui.agy.session import Choice, Field, Option
from agytui.conversations.model import Status, Step, Tool
from agytui.conversations.tools import OUTPUT_LIMIT, describe_tool, excerpt, split_result
from agytui.text import clean

_STATUSES = {"pending": Status.WAITING, "completed": Status.DONE, "failed": Status.ERROR}


def tool_call(update: Json, head: Step) -> Tool:
    """Each update repeats the whole call. A command is `completed` whatever its exit code."""
    status = _STATUSES.get(text(update, "status"), Status.RUNNING)
    name = label(update, "name") or label(update, "kind")
    tool = describe_tool(replace(head, status=status), name, child(update, "rawInput") or child(update, "args"))
    result = child(update, "rawOutput")
    said = excerpt((text(result, "output") or text(update, "rawOutput")).encode(errors="replace"), OUTPUT_LIMIT)
    output, exit_code = split_result(said, tool.action)
    reported = number(result, "exit_code")
    return replace(
        tool,
        target=tool.target or clean(text(update, "title")),
        output="" if status == Status.ERROR else output,
        error=output if status == Status.ERROR else "",
        exit_code=exit_code if reported is None else int(reported),
        call_id=label(update, "toolCallId"),
    )


def options(reply: Json) -> dict[str, Option]:
    return {
        label(option, "id"): Option(
            label(option, "id"),
            label(option, "currentValue"),
            tuple(_choice(choice, "value", "name") for choice in children(option, "options")),
        )
        for option in children(reply, "configOptions")
    }


def commands(update: Json) -> tuple[Choice, ...]:
    return tuple(_choice(command, "name", "name") for command in children(update, "availableCommands"))


def plan(reply: Json) -> str:
    return label(child(child(child(reply, "_meta"), "antigravity"), "tier"), "name")


def form_fields(request: Json) -> tuple[Field, ...]:
    properties = child(child(request, "requestedSchema"), "properties")
    fields = []
    for key in properties:
        schema = child(properties, key)
        source = child(schema, "items") or schema
        plain = source.get("enum")
        listed = [{"const": value} for value in plain] if isinstance(plain, list) else []
        offered = (*children(source, "oneOf"), *children(source, "anyOf"), *listed)
        choices = tuple(Choice(text(c, "const"), label(c, "title") or label(c, "const")) for c in offered)
        fields.append(Field(key, label(schema, "title") or clean(key), label(schema, "type"), choices))
    return tuple(fields)


def _choice(fields: Json, value: str, name: str) -> Choice:
    return Choice(label(fields, value), label(fields, name) or label(fields, value), label(fields, "description"))
