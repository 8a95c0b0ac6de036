"""The commands that need no engine, `usage` and `models`, and the result envelope that print mode shares."""

import sys
import threading

from agytui.conversations.model import Usage
from agytui.demo.standin import failures, quota
from agytui.demo.standin.catalog import models
from agytui.demo.standin.flags import Exit
from agytui.demo.standin.launch import Json, Launch, emit
from agytui.demo.standin.signin import authenticate


def tokens(usage: Usage) -> Json:
    return {
        "input_tokens": usage.input,
        "output_tokens": usage.output,
        "thinking_tokens": usage.thinking,
        "cache_read_tokens": usage.cache_read,
        "total_tokens": usage.input + usage.output,
    }


def failed(launch: Launch, error: str, reason: str = "error") -> Json:
    """The fields that turn a result into a failure."""
    return {"status": "ERROR", "error": error} | ({"finished_reason": reason} if launch.release >= (1, 4, 11) else {})


def print_result(launch: Launch, **fields: object) -> None:
    blank = {"conversation_id": "", "status": "SUCCESS", "response": "", "duration_seconds": 0, "num_turns": 0}
    result = {**blank, "usage": tokens(Usage()), **fields}
    if launch.flags["output-format"] == "stream-json":
        if "command" in result:
            emit({"event": "command_result", "command": result["command"]})
        emit({"event": "result", "result": result})
    elif launch.flags["output-format"] == "json" or "json" in launch.flags:
        emit(result)
    else:
        print(result["response"], end="", flush=True)


def give_up(launch: Launch, error: str, stderr: str = "", code: int = 1) -> Exit:
    """Print the result of a run that failed outside a turn, and give the exception that ends it."""
    print_result(launch, **failed(launch, error))
    return Exit(code, stderr or f"error: {error}")


def show_usage(launch: Launch) -> None:
    _crash_or_hang(launch)
    identity, control = authenticate(launch), launch.control
    if error := failures.IN_USAGE.get(control.failure):
        raise give_up(launch, error)
    if not identity:
        raise give_up(launch, failures.SIGN_IN_BANNER, f"Error: {failures.SIGN_IN_BANNER}")
    groups = quota.groups(control) if identity.metered else []
    table = "".join(_table_row(group["name"], bucket) for group in groups for bucket in group["buckets"])
    data = {"description": "Within each group, models share their limits.", "groups": groups}
    print_result(launch, response=table, command={"name": "usage", "data": data})


def _table_row(group: str, bucket: Json) -> str:
    left = "disabled" if bucket.get("disabled") else f"{bucket['remaining_fraction']:.0%}"
    return f"{group}\t{bucket['name']}\t{left}\t{bucket.get('reset_time', '')}\n"


def show_models(launch: Launch) -> None:
    print("Fetching available models...", file=sys.stderr, flush=True)
    _crash_or_hang(launch)
    if not authenticate(launch):
        raise Exit(1, "Error: Please sign in to view available models. Launch the CLI without arguments to sign in.")
    if error := failures.IN_USAGE.get(launch.control.failure):
        raise Exit(1, f"Error: {error}")
    for model in models(launch.control):
        print(f"{model.slug}\t{model.label}")


def _crash_or_hang(launch: Launch) -> None:
    if launch.control.failure == "crash":
        failures.crash()
    if launch.control.failure == "hang":
        threading.Event().wait()
