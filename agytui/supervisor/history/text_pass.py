"""The slow second pass over the conversations: their text for search, and what they wasted.

It runs only for the History and Insight screens, in a process of its own, newest conversation first.
"""

from collections.abc import Iterator
from contextlib import suppress

from agytui.accounts.pool import load_accounts
from agytui.accounts.secrets import mask_secrets
from agytui.config.loading import current_config
from agytui.config.schema import Breakers
from agytui.continuity.breakers import LOOPS, findings
from agytui.conversations.database import Signature, Unreadable
from agytui.conversations.folders import newest_copies
from agytui.conversations.model import Conversation, Tool
from agytui.conversations.needless import needless_reads
from agytui.conversations.reader import Reader
from agytui.ledger import indexer, texts
from agytui.ledger.store import open_ledger, open_texts
from agytui.ledger.texts import Waste
from agytui.supervisor.backfill import serve
from agytui.text import hidden, one_line


def index_texts(progress: indexer.Progress) -> None:
    accounts, limits = load_accounts(), current_config().breakers
    mask_secrets(accounts)
    with open_ledger() as db:
        indexer.mask_titles(db)
    texts.forget_deleted()
    newest = newest_copies(account.gemini_dir for account in accounts)

    def stamp(signature: Signature) -> str:
        return f"{signature.text} {limits.repeats}"  # the loops that are found depend on it

    with open_texts() as db:
        texts.erase(db, texts.holding(db, hidden()))
        known = texts.signatures(db)
        due = [file for id_, file in newest.items() if known.get(id_) != (file[0], stamp(file[1]))]
        due.sort(key=lambda file: -file[1].modified)
        for done, (path, signature) in enumerate(due):
            progress(done, len(due))
            settled = signature.settled
            with suppress(Unreadable):  # the first pass names it
                read = Reader(path).read()
                texts.store(db, read, stamp(signature) if settled else "", list(waste_of(read, limits)))
    texts.forget_deleted()


def waste_of(conversation: Conversation, limits: Breakers) -> Iterator[Waste]:
    """Less what a fork inherited."""
    tools = {step.index: step for step in conversation.steps if isinstance(step, Tool)}
    for trip in findings(conversation, limits):
        if trip.rule in LOOPS and trip.step > conversation.forked_at:
            repeated = tools[trip.step]
            yield Waste(
                "loop", one_line(repeated.target or repeated.name), trip.step, trip.at, trip.repeats, trip.tokens
            )
    for read in needless_reads(conversation):
        if read.tool.index > conversation.forked_at:
            yield Waste(read.kind, read.subject, read.tool.index, read.tool.at, 1, read.tokens)


if __name__ == "__main__":
    serve(index_texts)
