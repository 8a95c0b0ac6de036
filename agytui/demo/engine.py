"""Runs Google's engine, which writes the same conversation files as agy, against a scripted model."""

import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import google.antigravity as sdk
from google.antigravity.hooks import policy

from agytui.conversations.folders import data_folder
from agytui.demo.model import ScriptedModel


@asynccontextmanager
async def engine(
    model: ScriptedModel,
    home: Path,
    workspace: Path,
    conversation: str | None = None,
    compact_at: int | None = None,
) -> AsyncIterator[sdk.Agent]:
    """Start or resume a conversation under `home`, where agy would keep it."""
    async with engine_in(data_folder(home / ".gemini"), model, home, [workspace], conversation, compact_at) as agent:
        yield agent


@asynccontextmanager
async def engine_in(
    folder: Path,
    model: ScriptedModel,
    home: Path,
    workspaces: Sequence[Path],
    conversation: str | None = None,
    compact_at: int | None = None,
    retries: int = 1,
    **options: Any,
) -> AsyncIterator[sdk.Agent]:
    """Start or resume a conversation in the data folder `folder`. `options` go to the SDK's configuration."""
    async with model.serve() as url:
        endpoint = sdk.GeminiAPIEndpoint(base_url=url, api_key="scripted")
        config = sdk.LocalAgentConfig(
            models=[sdk.ModelTarget(name=model.name, types=list(sdk.ModelType), endpoint=endpoint)],
            save_dir=str(folder / "conversations"),
            app_data_dir=str(folder),
            conversation_id=conversation or str(uuid.uuid4()),
            session_continuation_mode=sdk.types.SessionContinuationMode.CREATE_OR_RESUME,
            workspaces=[str(workspace) for workspace in workspaces],
            policies=[policy.allow_all()],
            compaction_config=sdk.types.CompactionConfig(token_threshold=compact_at) if compact_at else None,
            retry_config=sdk.RetryConfig(
                api_retry=sdk.ModelAPIRetryConfig(max_retries=retries, initial_sleep_duration_ms=50)
            ),
            # The engine unpacks helpers into its home folder.
            env={"HOME": str(home), "USERPROFILE": str(home), "NO_PROXY": "127.0.0.1"},
            **options,
        )
        async with sdk.Agent(config) as agent:
            yield agent
