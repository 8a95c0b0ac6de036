"""A conversation as a Markdown document, with whatever looks like a secret masked."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from markdown_it import MarkdownIt

from agytui import formats
from agytui.conversations import wording
from agytui.conversations.gauge import total_usage
from agytui.conversations.model import TITLE_LENGTH, Checkpoint, Conversation, Failure, Note, Prompt, Reply, Step, Tool
from agytui.errors import Problem
from agytui.markup import code, escaped, fenced, quoted
from agytui.masking import mask
from agytui.paths import open_private
from agytui.text import one_line

_PARSER = MarkdownIt()
_ACTIVE = {"html_block", "html_inline", "image"}


def to_markdown(conversation: Conversation) -> str:
    return "\n\n".join(filter(None, _blocks(conversation))) + "\n"


def export(conversation: Conversation, path: Path) -> None:
    """To a new file that only this user can read. One that exists is never replaced."""
    content = to_markdown(conversation).encode()
    try:
        file = open_private(path, "xb")
        try:
            with file:
                file.write(content)
        except OSError:
            path.unlink()
            raise
    except FileExistsError:
        raise Problem(f"{path} exists, and is left as it is. Give another name.") from None
    except OSError as error:
        raise Problem(f"Cannot write {path}: {error.strerror}.") from error


def _blocks(conversation: Conversation) -> Iterator[str]:
    usage, steps = total_usage(conversation.calls), conversation.steps
    facts = {
        "Id": _code(conversation.id),
        "Subagent of": _code(conversation.parent),
        "Workspace": _code(formats.short_path(conversation.workspace)),
        "Model": _code(conversation.context.model if conversation.context else ""),
        "Tokens": f"{usage.input:,} input, {usage.cache_read:,} cache read, {usage.output:,} output",
    }
    yield f"# {escaped(_title(conversation))}"
    yield "\n".join(f"- {name}: {value}" for name, value in facts.items() if value)
    shrunk = {found.step: found for found in conversation.compactions}
    speaker = ""
    for step in steps:
        if found := shrunk.get(step.index):
            yield f"---\n\n**{escaped(wording.compaction(found))}**"
        if isinstance(step, Prompt):
            speaker = "you"
            yield f"## You · {datetime.fromtimestamp(step.at).astimezone():%Y-%m-%d %H:%M %Z}"
        elif isinstance(step, Reply | Tool) and speaker != "agy":
            speaker = "agy"
            yield "## agy"
        yield from _step(step, conversation.workspace, applied=found is not None)


def _title(conversation: Conversation) -> str:
    return one_line(mask(conversation.uncut_title), TITLE_LENGTH) or "Untitled"


def _step(step: Step, workspace: str, *, applied: bool) -> list[str]:
    match step:
        case Prompt():
            return [_prose(step.text)]
        case Reply():
            thought = _prose(step.thinking)
            return [thought and quoted(f"*Thinking*\n\n{thought}"), _prose(step.text)]
        case Tool():
            return _tool(step, workspace)
        case Failure():
            return [f"**Error{f' {step.code}' if step.code else ''}** {escaped(mask(step.message))}"]
        case Checkpoint() if step.usable:
            return ["" if applied else "**Summary written**", quoted(_prose(step.summary))]
        case Note():
            return [quoted(_prose(step.text))]
    return []


def _tool(tool: Tool, workspace: str) -> list[str]:
    result = f" · exit {tool.exit_code}" if tool.exit_code else " · failed" if tool.failed else ""
    change = f" · +{tool.added} −{tool.removed}" if tool.added or tool.removed else ""
    target = formats.short_path(tool.target, workspace)
    beside, below = ("", target) if "\n" in tool.target else (target, "")
    head = f"**{escaped(tool.name)}** {_code(beside)}".rstrip() + change + result
    output = "" if tool.action == "read" else tool.output
    bodies = ((below, ""), (tool.details, ""), (tool.diff, "diff"), (output, ""), (tool.error, ""))
    return [head, *(fenced(mask(text), language) for text, language in bodies if text.strip())]


def _prose(raw: str) -> str:
    """As written, unless it has HTML or an image that a viewer would act on, or would swallow what follows."""
    text = mask(raw).strip("\n")
    if any(sign in text for sign in ("<", "![", "```", "~~~")):
        tokens = _PARSER.parse(f"{text}\n\nend")
        kinds = {token.type for block in tokens for token in (block, *(block.children or ()))}
        if kinds & _ACTIVE or tokens[-1].type != "paragraph_close":
            return fenced(text)
    return text


def _code(text: str) -> str:
    return text and code(mask(text))
