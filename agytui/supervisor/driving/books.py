"""The ledger as a driven turn needs it: current at the moment of a decision."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from agytui.accounts import rules
from agytui.accounts.pool import Account, account_of, load_accounts, load_pool
from agytui.accounts.standing import Facts
from agytui.agy.walls import Wall
from agytui.errors import Problem
from agytui.formats import DAY
from agytui.ledger import indexer, queries
from agytui.ledger.scan import scan_file
from agytui.ledger.store import open_ledger


def record(paths: Sequence[Path]) -> None:
    """A ledger that cannot be used does not stop a turn; the dashboard names the cause."""
    accounts = load_accounts()
    owners = {str(path): owner.id for path in paths if path.exists() and (owner := account_of(str(path), accounts))}
    if owners:
        with suppress(Problem), open_ledger() as db:
            indexer.store(db, [scan_file(path) for path in owners], owners)


def record_wall(account: Account, wall: Wall) -> None:
    with suppress(Problem), open_ledger() as db:
        indexer.store_wall(db, account.id, wall)


def known_accounts() -> list[Facts]:
    accounts = load_pool().listed
    with suppress(Problem), open_ledger() as db:
        return [queries.account_facts(db, account, time.time()) for account in accounts]
    return [Facts.without_ledger(account) for account in accounts]


async def check_unattended(account: Account) -> None:
    """By the switches as they are now, and all that the account has spent in 24 hours."""

    def work() -> None:
        pool, spent = load_pool(), 0
        fresh = pool.get(account.id)
        if fresh.spending_cap:
            with open_ledger() as db:
                files = indexer.changed_files(db, pool.accounts, time.time() - DAY)
                indexer.store(db, [scan_file(path) for path in files], files)
                spent = queries.spent_today(db, account.id, time.time())
        rules.check_unattended(pool, fresh, spent)

    await asyncio.to_thread(work)
