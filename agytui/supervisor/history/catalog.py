"""The history as a list: subagents under their parent, sorted, filtered and searched."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from agytui import formats
from agytui.ledger import search
from agytui.ledger.listing import Listed, all_conversations
from agytui.ledger.store import open_ledger, open_texts

_DEEPEST = 16
_CACHED_WORDS = 64


class Item(NamedTuple):
    listed: Listed
    account: str
    """Its name."""
    depth: int
    subagents: int
    """Their tokens, and those of theirs."""
    words: str
    """What a search finds it by, apart from its text."""

    @property
    def tokens(self) -> int:
        return self.listed.usage.total + self.subagents


class Row(NamedTuple):
    item: Item
    matches: bool
    """If not, it is listed only for a subagent that does."""


class Order(NamedTuple):
    by: str = "when"
    reverse: bool = False


# Each as it is first wanted: the newest and the largest on top, and names from A.
SORTS: dict[str, Callable[[Item], tuple[float, str]]] = {
    "when": lambda item: (-item.listed.active_at, ""),
    "tokens": lambda item: (-item.tokens, ""),
    "compactions": lambda item: (-item.listed.compactions, ""),
    "title": lambda item: (not item.listed.title, item.listed.title.casefold()),
    "workspace": lambda item: (not item.listed.workspace, item.listed.workspace.casefold()),
    "model": lambda item: (not item.listed.model, item.listed.model.casefold()),
    "account": lambda item: (0, item.account.casefold()),
    "state": lambda item: (item.listed.state in ("idle", "deleted"), item.listed.state),
}
FACETS: dict[str, Callable[[Item], str]] = {
    "state": lambda item: item.listed.state,
    "compacted": lambda item: "yes" if item.listed.compactions else "no",
    "account": lambda item: item.account,
    "model": lambda item: item.listed.model,
    "workspace": lambda item: item.listed.workspace,
}


class Catalog:
    def __init__(self, conversations: Sequence[Listed] = (), accounts: Mapping[str, str] = {}) -> None:
        """`accounts` gives the name for each id."""
        ids = {listed.id for listed in conversations}
        below: defaultdict[str, list[Listed]] = defaultdict(list)
        for listed in conversations:
            below[listed.parent if listed.parent in ids else ""].append(listed)
        self._children: defaultdict[str, list[Item]] = defaultdict(list)
        self.items: dict[str, Item] = {}
        self._sorted: tuple[Order, list[Item]] | None = None
        placed: set[str] = set()

        def place(listed: Listed, parent: str, depth: int) -> int:
            placed.add(listed.id)
            children = below[listed.id] if depth < _DEEPEST else ()
            spent = sum(place(child, listed.id, depth + 1) for child in children if child.id not in placed)
            name = accounts.get(listed.account, listed.account)
            words = "\n".join((listed.title, formats.short_path(listed.workspace), listed.model, name)).casefold()
            item = self.items[listed.id] = Item(listed, name, depth, spent, words)
            self._children[parent].append(item)
            return item.tokens

        for listed in (*below[""], *conversations):  # the rest name each other as parent, or lie too deep
            if listed.id not in placed:
                place(listed, "", 0)

    def rows(self, order: Order, filters: Mapping[str, str], found: Mapping[str, set[str]]) -> list[Row]:
        """`found` gives, for each word that is searched for, the conversations whose text has it."""
        everything = kept = self._in_order(order)
        for facet, value in filters.items():
            kept = [item for item in kept if FACETS[facet](item) == value]
        for word, ids in found.items():
            folded, by_id = word.casefold(), len(word) >= 4
            kept = [
                item
                for item in kept
                if item.listed.id in ids or folded in item.words or (by_id and item.listed.id.startswith(folded))
            ]
        matching = {item.listed.id for item in kept}
        shown = set(matching)
        for item in kept:
            while item.depth:
                item = self.items[item.listed.parent]
                shown.add(item.listed.id)
        return [Row(item, item.listed.id in matching) for item in everything if item.listed.id in shown]

    def facets(self) -> Iterator[tuple[str, str, int]]:
        """Each value that can be filtered by, with its count. A facet that has only one tells nothing apart."""
        for facet, value_of in FACETS.items():
            counts = Counter(map(value_of, self.items.values()))
            if len(counts) > 1:
                yield from ((facet, value, count) for value, count in counts.most_common())

    def _in_order(self, order: Order) -> list[Item]:
        def family(item: Item) -> Iterator[Item]:
            yield item
            for child in sorted(self._children.get(item.listed.id, ()), key=SORTS["when"], reverse=True):
                yield from family(child)

        if not self._sorted or self._sorted[0] != order:
            tops = sorted(sorted(self._children[""], key=SORTS["when"]), key=SORTS[order.by], reverse=order.reverse)
            self._sorted = order, [member for top in tops for member in family(top)]
        return self._sorted[1]


def load_catalog(accounts: Mapping[str, str]) -> Catalog:
    with open_ledger() as db:
        return Catalog(all_conversations(db), accounts)


class Finder:
    """Remembers each word's answer, so that a key press asks about the last word only. Good until the index changes."""

    def __init__(self) -> None:
        self._known: dict[str, set[str]] = {}

    def find(self, words: Sequence[str]) -> dict[str, set[str]]:
        known = {word: ids for word, ids in self._known.items() if word in words or len(self._known) < _CACHED_WORDS}
        if missing := [word for word in words if word not in known]:
            with open_texts() as db:
                known |= {word: search.conversations_with(db, word) for word in missing}
        self._known = known
        return {word: known[word] for word in words}


def excerpts(conversation: str, words: Sequence[str], count: int) -> tuple[list[search.Match], bool]:
    """Where its text has the words, and True; or else how it begins and ends."""
    with open_texts() as db:
        found = search.matches(db, conversation, words, count)
        return found or search.glimpse(db, conversation), bool(found)
