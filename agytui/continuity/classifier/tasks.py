"""Classes a prompt with no model call: written cues, its words and its form are weighed together."""

import re
from typing import NamedTuple

from agytui.continuity.classifier import task_terms, task_weights
from agytui.continuity.classifier.task_cues import CUES, GO_ON, OUTPUT, SIMPLIFIED, SUPPOSED, Task
from agytui.continuity.handoff.record import HEADING
from agytui.text import clean, one_line

NAMES: dict[Task, str] = {
    "edit": "small edit",
    "file": "one file",
    "architecture": "cross-file",
    "debug": "debugging",
}
_READ = 1200
"""Characters from each end. A request stands before or after what is pasted."""
_LITERAL = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|\"[^\"\n]{0,80}\"|(?<!\w)'[^'\n]{0,80}'(?!\w)|“[^”\n]*”|https?://\S+", re.S
)
_PATH = re.compile(
    r'(?<!\S)@"([^"\n]+)"|(?<![\w.])@([\w./~\\-]+)|(?<![\w./\\@-])([\w./~\\-]*[\w-]\.[A-Za-z]\w{0,6})(?![\w(])',
    re.ASCII,
)
_BRACKETED = re.compile(r"@\[[^\]\n]{1,300}\]")
"""A file as Antigravity mentions it."""
_MENTION = re.compile(r"(?<!\S)@([^\s\"]+)")
_SOURCE = re.compile(
    r"(?<!node)(?<!next)(?<!vue)\.(?:py|[jt]sx?|go|rs|java|kt|rb|php|cs|[ch]|cpp|swift|vue|dart)$", re.I
)
_ITEM = re.compile(r"^\s*(?:\d+[.)、]|[-*•])\s*(\S.*)", re.MULTILINE)
_PLANNING = re.compile(
    r"plan|roadmap|trade|pros|think|brain|strat|way|approach|should|compare|evalu|weigh|[规计]划|方案|选型|评估"
)
_SHORT, _SMALL, _LONG = 9, 22, 70
_MOST, _TRUST = 7, 0.24
"""The cues' votes are capped, and scaled to the size of the other terms."""
_SURE = 0.75
_CHANGES_NOTHING = ("look", "explain", "check", "git", "operate", "plan", "what", "whether", "why")
_ONLY_NAMED = 0.4
"""To ask about the whole project, or to commit it, is not to rework it."""


class Classed(NamedTuple):
    task: Task
    why: str
    """The words that decided it. Empty if it is in doubt, and the class is only the likeliest."""

    @property
    def name(self) -> str:
        return "planning" if self.task == "debug" and _PLANNING.search(self.why.lower()) else NAMES[self.task]


class Signs(NamedTuple):
    """What a prompt is classed by."""

    said: dict[Task, str]
    """The strongest cue for each class that has one."""
    terms: dict[str, task_terms.Term]


def classify(prompt: str, previous: Task | None = None) -> Classed:
    """`previous` is the class of the conversation's last prompt, which a bare "go on" keeps."""
    if goes_on(prompt) or prompt.startswith(HEADING):  # a handoff quotes errors, which is not to ask about them
        return Classed(previous or "file", "")
    found = signs(prompt)
    weights = task_weights.fitted()
    odds = task_weights.chances(found.terms, weights)
    best = max(odds, key=odds.__getitem__)
    if odds[best] < _SURE:
        return Classed(best, "")
    word = task_weights.telling(found.terms, weights, best)
    return Classed(best, found.said.get(best) or (_quoted(word) if word else "its wording"))


def signs(prompt: str) -> Signs:
    text = _ends(prompt).strip().translate(SIMPLIFIED)
    prose = SUPPOSED.sub(" ", _PATH.sub("FILE", _LITERAL.sub(" X ", _BRACKETED.sub(" FILE ", text))))
    votes = _by_form(text, prose)
    votes += ((cue.task, cue.weight, _quoted(match[0])) for cue in CUES if (match := cue.pattern.search(prose)))
    scores = {task: sum(weight for voted, weight, _ in votes if voted == task) for task in NAMES}
    scores["edit"] *= min(1, _SMALL / max(1, _words(prose)))  # a long request is more than the small thing it mentions
    scores["file"] += 1
    clauses = task_terms.clauses(prose)
    if task_terms.main_clause(clauses).mood in _CHANGES_NOTHING:
        scores["architecture"] *= _ONLY_NAMED
    said = {task: why for task, _, why in sorted(votes, key=lambda vote: vote[1])}
    cues = {f"#cues {task}": task_terms.Term(min(score, _MOST) * _TRUST) for task, score in scores.items() if score}
    return Signs(said, task_terms.terms(clauses) | cues)


def goes_on(prompt: str) -> bool:
    return len(prompt) < 100 and bool(GO_ON.fullmatch(prompt.strip()))


def is_command(prompt: str) -> bool:
    """Such as `/compact`, and not a path."""
    return bool(re.match(r"/[\w-]+\s*\Z", prompt))


def named_files(prompt: str) -> list[str]:
    """Whatever looks like a path, whether or not there is such a file."""
    text = _ends(prompt)
    names = (*("".join(groups) for groups in _PATH.findall(text)), *_MENTION.findall(text))
    return list(dict.fromkeys(name.rstrip(".,;:!?)，。") for name in names))


def steps(prompt: str) -> list[str]:
    """The items of a list in it."""
    return _ITEM.findall(_LITERAL.sub(lambda match: "" if "\n" in match[0] else match[0], _ends(prompt)))


def _ends(prompt: str) -> str:
    return prompt if len(prompt) <= 2 * _READ else f"{prompt[:_READ]}\n{prompt[-_READ:]}"


def _quoted(words: str) -> str:
    """Without the marks that stand in the prose for a path or a quotation."""
    return f"“{one_line(clean(re.sub(r'FILE| X ', '…', words).lower()), 24)}”"


def _words(prose: str) -> float:
    """Two Chinese characters count as one."""
    return len(re.findall(r"[A-Za-z0-9'_]+", prose)) + len(re.findall(r"[\u4e00-\u9fff]", prose)) / 2


def _by_form(text: str, prose: str) -> list[tuple[Task, float, str]]:
    sources = sum(bool(_SOURCE.search(name)) for name in named_files(text))
    pasted, words = bool(OUTPUT.search(text)), _words(prose)
    signs: tuple[tuple[bool, Task, float, str], ...] = (
        (pasted, "debug", 6, "a pasted error"),
        (sources >= 3 and not pasted, "architecture", 3.5, f"{sources} files named"),
        (sources == 2 and not pasted, "architecture", 1.2, "2 files named"),
        (sources == 1, "file", 0.5, "one file named"),
        (words <= _SHORT, "edit", 0.8, "a short request"),
        (words >= _LONG, "architecture", 1, "a long request"),
        (len(steps(text)) >= 4, "architecture", 1.5, "many steps"),
    )
    return [(task, weight, why) for holds, task, weight, why in signs if holds]
