"""Turns a prompt's prose into the terms that are weighed: its words, their kinds, and the shape of its clauses."""

import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec


class Term(NamedTuple):
    value: float
    said: str = ""
    """The person's words for it, where they would make sense as a reason."""


class Word(NamedTuple):
    text: str
    stem: str
    kind: str
    """From task_words.toml, or empty."""


class Clause(NamedTuple):
    mood: str
    """The kind of verb that a request starts with, the kind of question, `wishes` or `states`."""
    words: list[Word]


class Lexicon(NamedTuple):
    kinds: dict[tuple[str, ...], str]
    verbs: frozenset[str]


_TOKEN = re.compile(r"[a-z][a-z']*|\d+|[\u4e00-\u9fff]")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")
_CLAUSE = re.compile(r"([^.,;:!?\n。，；：！？]+)([?？]?)")
_COURTESY = re.compile(
    r"""^(?:[\W\d]|(?:please|pls|plz|ok(?:ay)?|now|so|and|also|then|next|first|finally|actually|great|good|nice|perfect
    |cool|awesome|thanks|thank\ you|yes|yeah|hey|hi|alright|(?:can|could|would|will)\ (?:you|u|we)|let'?s|let\ us|lets
    |help\ me(?:\ to)?|go\ ahead|(?:i|we)(?:\ (?:also|now|just))?(?:\ want|\ need|\ would\ like|'d\ like)(?:\ you)?\ to
    |(?:we|you)\ (?:should|can|need\ to)|try\ to|just)\b
    |好的|很好|请你?|帮我|帮忙|给我|现在|麻烦|然后|接下来|首先|另外|先|再|能不能|能否|你(?=[帮给把先来再按根去直])|你可以|我们(?=[先来]))+""",
    re.VERBOSE,
)
_ASKS = re.compile(
    r"(?:is|are|was|were|does|do(?= (?:i|we|you|the)\b)|did|has|have(?= (?:i|we|you)\b)|can|will|would)\b"
)
_REQUESTS = re.compile(r"please|pl[sz]|you|let|help|want|need|like|should|请|帮|麻烦")
_APOSTROPHES = str.maketrans("’´", "''")
_QUESTIONS = ("why", "how", "what", "whether")
_LONGEST, _REACH = 4, 7
"""The tokens in a phrase of the lexicon, and the words of a clause in which a wish is looked for."""
_WORDS, _KINDS, _PAIRS, _SHAPE, _ASIDE = 1.65, 0.8, 0.55, 0.17, 0.7
"""What each family of terms counts for, and what is left of that outside the main clause."""


def clauses(prose: str) -> list[Clause]:
    found = []
    for text, mark in _CLAUSE.findall(prose.lower().translate(_APOSTROPHES)):
        bare = _COURTESY.sub("", text)
        if words := list(_words(bare)):
            asked = bool(_REQUESTS.search(text.removesuffix(bare)))
            mood = _mood(bare, words, bool(mark) and not asked)
            found.append(Clause("wishes" if asked and mood == "states" else mood, words))
    return found


def main_clause(parts: list[Clause]) -> Clause:
    """The first request, or else the first question or wish, or else the first."""
    ranked = sorted(parts, key=lambda part: (part.mood not in _lexicon().verbs, part.mood == "states"))
    return ranked[0] if ranked else Clause("states", [])


def terms(parts: list[Clause]) -> dict[str, Term]:
    main = main_clause(parts)
    words: dict[str, Term] = {}
    kinds: dict[str, Term] = {}
    pairs: dict[str, Term] = {}
    for clause in (*parts, main):
        share = 1 if clause is main else _ASIDE
        known = [word for word in clause.words if word.kind]
        stems = [stem for word in clause.words for stem in word.stem.split()]
        words |= dict.fromkeys((*stems, *map(" ".join, pairwise(stems))), Term(share))
        words |= {word.stem: Term(share, word.text) for word in known}
        kinds |= {f"<{word.kind}>": Term(share, word.text) for word in known} | {f"[{clause.mood}]": Term(share)}
        pairs |= dict.fromkeys(_pairs(clause), Term(share))
    shape = dict.fromkeys(_shape(parts, main), Term(_SHAPE))
    return _scaled(words, _WORDS, 10) | _scaled(kinds, _KINDS, 4) | _scaled(pairs, _PAIRS, 4) | shape


def _scaled(found: dict[str, Term], weight: float, least: int) -> dict[str, Term]:
    """So that a long prompt is no surer than a short one for its length alone."""
    scale = weight / math.sqrt(max(sum(term.value**2 for term in found.values()), least))
    return {name: Term(term.value * scale, term.said) for name, term in found.items()}


def _words(text: str) -> Iterator[Word]:
    """The longest phrases that the lexicon knows, which also divides Chinese into words."""
    tokens, kinds = _TOKEN.findall(text), _lexicon().kinds
    stems, at = tuple(map(_stem, tokens)), 0
    while at < len(tokens):
        size = next((n for n in range(min(_LONGEST, len(tokens) - at), 1, -1) if stems[at : at + n] in kinds), 1)
        phrase, gap = stems[at : at + size], " " if tokens[at].isascii() else ""
        yield Word(gap.join(tokens[at : at + size]), " ".join(phrase), kinds.get(phrase, ""))
        at += size


def _mood(text: str, words: list[Word], marked: bool) -> str:
    first, verbs = words[0], _lexicon().verbs
    if first.kind in verbs and not first.text.endswith(("ing", "ed")):
        return first.kind
    anywhere = [word.kind for word in words if not word.text.isascii()]  # Chinese asks in mid-sentence
    if asked := next((kind for kind in _QUESTIONS if kind == first.kind or kind in anywhere), ""):
        return asked
    if text.startswith(("don't", "dont", "do not", "no need", "不要", "不用", "别")):
        return "remove"
    if text.startswith(tuple("把将在给为用按对根从")) and (acts := [kind for kind in anywhere if kind in verbs]):
        return acts[-1] if text[0] in "把将" else acts[0]
    if marked or _ASKS.match(text):
        return "whether"
    return "wishes" if any(word.kind in ("want", "should") for word in words[:_REACH]) else "states"


def _pairs(clause: Clause) -> Iterator[str]:
    """Neighbouring kinds, and the mood with each kind: to add a comment is not to add a service."""
    kinds = [word.kind for word in clause.words if word.kind]
    yield from (f"<{one} {other}>" for one, other in pairwise(kinds))
    yield from (f"[{clause.mood}] <{kind}>" for kind in kinds if kind != clause.mood)


def _shape(parts: list[Clause], main: Clause) -> Iterator[str]:
    size = sum(1 if stem.isascii() else 0.6 for part in parts for word in part.words for stem in word.stem.split())
    yield f"#length {min(int(math.log2(max(size, 4))), 5)}"
    yield f"#requests {min(sum(part.mood in _lexicon().verbs for part in parts), 3)}"
    yield from (f"^[{main.mood}]", f"^[{main.mood}] {'long' if size > 14 else 'short'}")
    yield from (f"^{word.stem}" for word in main.words[:1])


def _stem(token: str) -> str:
    return "0" if token.isdigit() else _ENDING.sub("", token)


@cache
def _lexicon() -> Lexicon:
    tables = msgspec.toml.decode(Path(__file__).with_name("task_words.toml").read_bytes())
    kinds = {
        tuple(map(_stem, _TOKEN.findall(phrase))): kind
        for table in tables.values()
        for kind, phrases in table.items()
        for phrase in phrases.split()
    }
    return Lexicon(kinds, frozenset(tables["verbs"]))
