"""Runs the user's `statusLine` command, as agy's own interface does."""

import json
import os
import shutil
import subprocess
import time
from contextlib import suppress
from datetime import datetime

from agytui.conversations.gauge import total_usage
from agytui.conversations.model import Usage
from agytui.demo.standin import quota
from agytui.demo.standin.catalog import WINDOW
from agytui.demo.standin.control import Control
from agytui.demo.standin.launch import Json, Launch
from agytui.demo.standin.session import Session
from agytui.demo.standin.signin import Identity

_PATIENCE = 5


def show_status(launch: Launch, state: str, identity: Identity | None = None, session: Session | None = None) -> None:
    match launch.settings.get("statusLine"):
        case {"command": str(command), **setting} if setting.get("enabled", True):
            payload = _basics(launch, state)
            payload |= quota_fields(launch.control, identity.email) if identity and identity.metered else {}
            payload |= _conversation(session) if session else {}
            with suppress(subprocess.TimeoutExpired):
                done = subprocess.run(
                    ["sh", "-c", command], input=json.dumps(payload).encode(), capture_output=True, timeout=_PATIENCE
                )
                if done.returncode:
                    print(f"Status line command failed with exit code {done.returncode}.", flush=True)
                elif state == "idle" and done.stdout.strip():
                    print(done.stdout.decode(errors="replace").rstrip(), flush=True)


def _basics(launch: Launch, state: str) -> Json:
    cwd = os.getcwd()
    return {
        "cwd": cwd,
        "session_id": "",
        "conversation_id": "",
        "model": None,
        "workspace": {"current_dir": cwd, "project_dir": cwd},
        "version": launch.version,
        "product": "antigravity",
        "agent_state": state,
        "sandbox": {"enabled": False},
        "terminal_width": shutil.get_terminal_size().columns,
    }


def quota_fields(control: Control, email: str) -> Json:
    buckets = {}
    for row in (row for group in quota.groups(control) for row in group["buckets"]):
        bucket = buckets[row["id"]] = {k: row[k] for k in ("remaining_fraction", "reset_time", "disabled") if k in row}
        if "reset_time" in row:
            bucket["reset_in_seconds"] = int(datetime.fromisoformat(row["reset_time"]).timestamp() - time.time())
    return {"quota": buckets, "plan_tier": control.plan, "email": email}


def _conversation(session: Session) -> Json:
    whole, model = session.read(), session.model
    last = whole.calls[-1].usage if whole.calls else Usage()
    current = {
        "input_tokens": last.input,
        "output_tokens": last.output,
        "cache_creation_input_tokens": 0,
        "cache_read_input_tokens": last.cache_read,
    }
    # As in agy, the id is empty until the first turn, and the transcript's path names the wrong product folder.
    name = session.id if whole.steps else ""
    transcript = session.launch.gemini_dir / f"antigravity/brain/{name}/.system_generated/logs/transcript.jsonl"
    return {
        "session_id": name,
        "conversation_id": name,
        "transcript_path": str(transcript) if name else "",
        "model": {"id": model.label, "display_name": model.label, "effort": model.effort},
        "context_window": {
            "total_input_tokens": last.prompt,
            "total_output_tokens": total_usage(whole.calls).output,
            "context_window_size": WINDOW,
            "used_percentage": 100 * last.prompt / WINDOW,
            "remaining_percentage": 100 - 100 * last.prompt / WINDOW,
            "current_usage": current if whole.calls else None,
        },
        "exceeds_200k_tokens": last.prompt > 200_000,
        "cycle_mode": session.mode,
    }
