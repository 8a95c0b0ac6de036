"""The objects that `agy acp` sends."""

import os
from datetime import datetime

from agytui.conversations.model import Status, Tool, Usage
from agytui.demo.standin.catalog import EFFORTS, MODES, Model, models
from agytui.demo.standin.control import Control
from agytui.demo.standin.launch import Json
from agytui.demo.standin.updates import Update

PERMISSION_OPTIONS = [
    {"optionId": "allow", "name": "Allow", "kind": "allow_once"},
    {"optionId": "deny", "name": "Deny", "kind": "reject_once"},
]
_AUTH_METHODS = {
    "oauth-personal": "Log in with Google",
    "oauth-business": "Log in with Gemini Enterprise",
    "gemini-api-key": "Gemini API key",
    "agent-platform": "Gemini Enterprise Agent Platform",
}
_KINDS = {"read": "read", "write": "edit", "edit": "edit", "run": "execute"}


def greeting(version: str) -> Json:
    sessions: Json = {name: {} for name in ("resume", "close", "load", "list", "additionalDirectories")}
    return {
        "protocolVersion": 1,
        "agentCapabilities": {
            **dict.fromkeys(("loadSession", "load_session"), True),
            "promptCapabilities": {"image": True, "audio": False, "embeddedContext": True},
            **dict.fromkeys(("sessionCapabilities", "session_capabilities"), sessions),
            **{name: {"http": True} for name in ("mcpCapabilities", "mcp_capabilities")},
            "auth": {"logout": {}},
            "_meta": {"antigravity": {"tier": True}},
        },
        "agentInfo": {"name": "Antigravity ACP Server", "version": version},
        "authMethods": [{"id": key, "name": name, "description": name} for key, name in _AUTH_METHODS.items()],
    }


def tier(plan: str) -> Json:
    name = next((f"g1-{word.lower()}-tier" for word in ("Pro", "Ultra") if word in plan), "free-tier")
    return {"_meta": {"antigravity": {"tier": {"name": plan, "id": name}}}}


def choices(control: Control, model: Model, mode: str) -> Json:
    """The models, modes and options of a session."""
    return {
        "models": {
            "availableModels": [{"modelId": each.slug, "name": each.label} for each in models(control)],
            "currentModelId": model.slug,
        },
        "modes": {"currentModeId": mode, "availableModes": _modes("id")},
        "configOptions": config_options(control, model, mode),
    }


def config_options(control: Control, model: Model, mode: str) -> list[Json]:
    families = {each.base: each.family for each in models(control)}
    efforts = [each.effort for each in models(control) if each.base == model.base and each.effort]
    options = (
        ("model", "Model", model.base, [{"value": base, "name": name} for base, name in families.items()]),
        ("thought_level", "Thinking Level", model.effort, [{"value": key, "name": EFFORTS[key]} for key in efforts]),
        ("mode", "Mode", mode, _modes("value")),
    )
    return [
        {"id": key, "name": name, "category": key, "type": "select", "currentValue": current, "options": values}
        for key, name, current, values in options
        if values
    ]


def _modes(key: str) -> list[Json]:
    return [{key: mode, "name": name, "description": about} for mode, (name, about) in MODES.items()]


def prompt_usage(usage: Usage) -> Json:
    return {
        "inputTokens": usage.input,
        "outputTokens": usage.output,
        "cachedReadTokens": usage.cache_read,
        "cachedWriteTokens": 0,
        "thoughtTokens": usage.thinking,
        "totalTokens": usage.total,
    }


def question_form(question: str, options: list[str]) -> Json:
    answer = {"type": "string", "title": question, "oneOf": [{"const": text, "title": text} for text in options]}
    schema = {"type": "object", "properties": {"answer": answer}, "required": ["answer"]}
    return {"mode": "form", "message": question, "requestedSchema": schema}


def tool_call(update: Update, release: tuple[int, ...]) -> Json:
    """The whole call, which each update repeats. A command is `completed` whatever its exit code."""
    tool = update.step
    assert isinstance(tool, Tool)
    name, arguments = update.call(release)
    call: Json = {
        "toolCallId": f"call_{tool.index}",
        "name": name,
        "args": arguments,
        "status": "in_progress" if tool.in_flight else "completed" if tool.status == Status.DONE else "failed",
        "kind": _KINDS.get(tool.action, "other"),
        "title": tool.target,
        "rawInput": arguments,
    }
    if tool.action in ("read", "write", "edit"):
        call |= {"title": f"File {os.path.basename(tool.target)}", "locations": [{"path": tool.target}]}
    if call["status"] == "failed":
        call |= {"rawOutput": tool.error, "content": _said(tool.error)}
    elif call["status"] == "completed":
        call |= _result(tool, update.arguments)
    return call


def _result(tool: Tool, arguments: Json) -> Json:
    diff = {"type": "diff", "path": tool.target}
    if tool.action == "write":
        return {"content": [diff | {"newText": arguments["CodeContent"]}]}
    if tool.action == "edit":
        return {"content": [diff | {"oldText": arguments["TargetContent"], "newText": arguments["ReplacementContent"]}]}
    if tool.exit_code is None:
        return {}
    began, ended = (datetime.fromtimestamp(int(at)).astimezone().isoformat() for at in (tool.at, tool.ended or tool.at))
    heading = f"Created At: {began}\nCompleted At: {ended}\nCommand exited with code {tool.exit_code}.\n\n"
    output = f"{heading}Command output:\n" + tool.output.replace("\n", "\r\n")
    return {"rawOutput": {"output": output, "exit_code": tool.exit_code}, "content": _said(output)}


def _said(text: str) -> list[Json]:
    return [{"type": "content", "content": {"type": "text", "text": text}}]
