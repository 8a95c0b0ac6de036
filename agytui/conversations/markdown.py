"""A conversation as a Markdown document, with whatever looks like a secret masked."""

import os
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from markdown_it import MarkdownIt

from agytui import formats
from agytui.conversations import wording
from agytui.conversations.gauge import total_usage
from agytui.conversations.model import Checkpoint, Conversation, Failure, Note, Prompt, Reply, Step, Tool
from agytui.errors import Problem
from agytui.masking import mask
from agytui.text import one_line

_PARSER = MarkdownIt()
_ACTIVE = {"html_block", "html_inline", "image"}


def to_markdown(conversation: Conversation) -> str:
    return "\n\n".join(filter(None, _blocks(conversation))) + "\n"


def export(conversation: Conversation, path: Path) -> None:
    """To a new file that only this user can read. One that exists is never replaced."""
    content = to_markdown(conversation).encode()
    try:
        handle = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        try:
            with open(handle, "wb") as file:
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
    yield f"# {_escaped(_title(conversation))}"
    yield "\n".join(f"- {name}: {value}" for name, value in facts.items() if value)
    shrunk = {found.step: found for found in conversation.compactions}
    speaker = ""
    for step in steps:
        if found := shrunk.get(step.index):
            yield f"---\n\n**{_escaped(wording.compaction(found))}**"
        if isinstance(step, Prompt):
            speaker = "you"
            yield f"## You · {datetime.fromtimestamp(step.at).astimezone():%Y-%m-%d %H:%M %Z}"
        elif isinstance(step, Reply | Tool) and speaker != "agy":
            speaker = "agy"
            yield "## agy"
        yield from _step(step, conversation.workspace, applied=found is not None)


def _title(conversation: Conversation) -> str:
    """One made from the first prompt may have been cut in the middle of a secret, which then looks like none."""
    asked = next((step.text for step in conversation.steps if isinstance(step, Prompt)), "")
    from_prompt = one_line(asked, 80) == conversation.title
    return one_line(mask(asked if from_prompt else conversation.title), 80) or "Untitled"


def _step(step: Step, workspace: str, *, applied: bool) -> list[str]:
    match step:
        case Prompt():
            return [_prose(step.text)]
        case Reply():
            thought = _prose(step.thinking)
            return [thought and _quoted(f"*Thinking*\n\n{thought}"), _prose(step.text)]
        case Tool():
            result = f" · exit {step.exit_code}" if step.exit_code else " · failed" * step.failed
            change = f" · +{step.added} −{step.removed}" if step.added or step.removed else ""
            target, tall = formats.short_path(step.target, workspace), "\n" in step.target
            head = f"**{_escaped(step.name)}** {'' if tall else _code(target)}".rstrip() + change + result
            output = "" if step.action == "read" else step.output
            bodies = ((target * tall, ""), (step.details, ""), (step.diff, "diff"), (output, ""), (step.error, ""))
            return [head, *(_fenced(mask(text), language) for text, language in bodies)]
        case Failure():
            return [f"**Error{f' {step.code}' if step.code else ''}** {_escaped(mask(step.message))}"]
        case Checkpoint() if step.usable:
            return ["" if applied else "**Summary written**", _quoted(_prose(step.summary))]
        case Note():
            return [_quoted(_prose(step.text))]
    return []


def _prose(raw: str) -> str:
    """As written, unless it has HTML or an image that a viewer would act on, or would swallow what follows."""
    text = mask(raw).strip("\n")
    if any(sign in text for sign in ("<", "![", "```", "~~~")):
        tokens = _PARSER.parse(f"{text}\n\nend")
        kinds = {token.type for block in tokens for token in (block, *(block.children or ()))}
        if kinds & _ACTIVE or tokens[-1].type != "paragraph_close":
            return _fenced(text)
    return text


def _quoted(text: str) -> str:
    return text and "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _fenced(text: str, language: str = "") -> str:
    fence, body = _ticks(text, 3), text.strip("\n")
    return f"{fence}{language}\n{body}\n{fence}" if body.strip() else ""


def _code(raw: str) -> str:
    text = mask(raw).replace("\n", " ")
    ticks, pad = _ticks(text, 1), " " * ("`" in text)
    return text and f"{ticks}{pad}{text}{pad}{ticks}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>&#~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
