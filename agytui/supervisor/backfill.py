"""Indexes a backlog in a process of its own, where it cannot hold up the screen."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress

from agytui.accounts.pool import load_accounts
from agytui.errors import Problem
from agytui.ledger import indexer
from agytui.ledger.store import once_more_if_damaged, open_ledger
from agytui.system import processes


async def backfill(progress: indexer.Progress) -> None:
    await _run(__name__, progress)


async def backfill_texts(progress: indexer.Progress) -> None:
    await _run("agytui.supervisor.history.text_pass", progress)


async def _run(module: str, progress: indexer.Progress) -> None:
    pipe = asyncio.subprocess.PIPE
    command = sys.executable, "-P", "-m", module
    worker = await asyncio.create_subprocess_exec(*command, stdin=asyncio.subprocess.DEVNULL, stdout=pipe, stderr=pipe)
    assert worker.stdout and worker.stderr
    try:
        async for line in worker.stdout:
            done, total = map(int, line.split())
            progress(done, total)
        complaint = (await worker.stderr.read()).decode(errors="replace").strip().rpartition("\n")[2]
        if await worker.wait():
            raise Problem(f"Indexing stopped: {complaint or f'exit code {worker.returncode}'}")
    finally:
        with suppress(ProcessLookupError):
            worker.terminate()
        await worker.wait()


def serve(work: Callable[[indexer.Progress], None]) -> None:
    """The worker's side. If the dashboard is killed, the next word of progress ends it."""
    processes.give_way()
    try:
        once_more_if_damaged(lambda: work(lambda done, total: print(done, total, flush=True)))
    except Problem as problem:
        sys.exit(str(problem))


def _index_figures(progress: indexer.Progress) -> None:
    with open_ledger() as db:
        indexer.update(db, load_accounts(), progress)


if __name__ == "__main__":
    serve(_index_figures)
