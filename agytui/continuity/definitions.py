"""The names, signatures and constant values in a file, as they are on disk."""

import ast
import os
import re
import warnings
from collections.abc import Container, Iterator

from msgspec import Struct

from agytui.continuity.checkpoints.disk import Unsaveable, read_entry
from agytui.continuity.checkpoints.exclusions import has_secret_name, holds_secret
from agytui.masking import mask
from agytui.text import clean

FILE_LIMIT = 1_000_000
LONGEST = 300
_WRITTEN_LINES = 4

_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\(\w+\))?|public|private|protected|internal|static|final|abstract|async|unsafe"
    r"|extern|inline|override|open|sealed|data|suspend|readonly|local|virtual) )"
)
_CODE = re.compile(
    rf"\s*+{_MODIFIERS}*+(?:function\*?|func|fn|fun|def|class|interface|struct|enum|trait|impl|module|record|object"
    r"|type|typedef|protocol|message|service|rpc|#define|(?i:create (?:table|view|index|function)))[ <(]"
    rf"|{_MODIFIERS}*+(?:const|let|var|val) "
    rf"|\s*+(?:{_MODIFIERS}++|(?:const |val )++(?=[A-Z]))(?:[\w<>\[\],.?]++ )?[\w$]++ ?[(=:<]"
    r"|\s*+[A-Z][A-Z0-9_]++ *+[:?]?=[^=]"
    r"|(?!(?:if|for|while|switch|return|else|do)\b)[A-Za-z_][\w:*&<>, ]*+\([^;]*\)[\w ]*+\{"
    r"|[ \t]{1,4}(?!(?:if|for|while|switch|catch|return)\b)[\w$]++\([^()]*+\)(?:: [^{;]++| )\{"
)
_SETTING = re.compile(r"""\s*+(?:\[[^\]]++\]\s*$|(?:- )?["']?[\w.@/-]++["']? *+[:=])""")
_HEADING = re.compile(r"#{1,6} ")
_PATTERNS = {
    **dict.fromkeys((".toml", ".ini", ".cfg", ".conf", ".yaml", ".yml", ".json", ".properties"), _SETTING),
    **dict.fromkeys((".md", ".markdown"), _HEADING),
}
_PROSE = (".txt", ".rst", ".csv", ".log", ".lock")
_Span = tuple[int, int, int]
"""The first line, the last line that is shown, and the last line of the body, from 1."""


class Definition(Struct, frozen=True):
    line: int
    text: str
    """As in the file, with its indentation. Secrets are masked, and `…` stands for the rest of a long value."""
    written: bool = False
    """It holds a line that the agent wrote."""


def definitions(path: str | os.PathLike[str], written: Container[str] = ()) -> list[Definition]:
    """In the file's order. Python is parsed; other languages are matched line by line. `written` are stripped lines."""
    lines, suffix = source_lines(path), os.path.splitext(path)[1].lower()
    if suffix in _PROSE:
        return []
    spans = _python(lines) if suffix in (".py", ".pyi") else None
    if spans is None:
        spans = list(_matched(lines, _PATTERNS.get(suffix, _CODE)))
    return [_definition(lines, span, written) for span in spans]


def source_lines(path: str | os.PathLike[str]) -> list[str]:
    """None of a file that is secret, binary, too large or not there."""
    real = os.fsencode(os.path.realpath(path))
    try:
        entry = None if has_secret_name(os.fsencode(path)) or has_secret_name(real) else read_entry(real, FILE_LIMIT)
    except Unsaveable:
        return []
    if not entry or b"\0" in entry[1] or holds_secret(entry[1]):
        return []
    return clean(entry[1].decode("utf-8-sig", "replace").replace("\f", " ")).split("\n")


def _definition(lines: list[str], span: _Span, written: Container[str]) -> Definition:
    first, last, end = span
    # Lines of a bracket or two are everywhere, and say nothing of who wrote this one.
    own = [line for line in lines[first - 1 : end] if len(bare := line.strip()) > 3 and bare in written]
    text = mask("\n".join(lines[first - 1 : last])[: LONGEST * 4]).rstrip()
    if len(text) > LONGEST:
        start = text[:LONGEST]
        text = f"{start.rpartition(chr(10))[0] or start} …"
        if last == end and len(own) <= _WRITTEN_LINES:
            text += "".join(f"\n{mask(line)} …" for line in own if len(line) < LONGEST and line not in start)
    return Definition(first, text, bool(own))


def _python(lines: list[str]) -> list[_Span] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_statements(ast.parse("\n".join(lines)).body, lines))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # as in the middle of an edit
        return None


def _statements(body: list[ast.stmt], lines: list[str]) -> Iterator[_Span]:
    for node in body:
        end = node.end_lineno or node.lineno
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            last = max(node.lineno, _first_line(node.body[0]) - 1)
            while last > node.lineno and lines[last - 1].lstrip()[:1] in ("", "#"):
                last -= 1
            yield _first_line(node), last, end
            if isinstance(node, ast.ClassDef) and node.body[0].lineno > last:
                yield from _statements(node.body, lines)
        elif isinstance(node, ast.Assign | ast.AnnAssign) or type(node).__name__ == "TypeAlias":
            yield node.lineno, end, end
        elif isinstance(node, ast.If | ast.Try):
            yield from _statements([*node.body, *node.orelse], lines)


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _matched(lines: list[str], pattern: re.Pattern[str]) -> Iterator[_Span]:
    starts = [number for number, line in enumerate(lines, 1) if pattern.match(line[:LONGEST])]
    for first, following in zip(starts, [*starts[1:], len(lines) + 1], strict=False):
        last = first
        if pattern is _CODE:  # a signature or a value goes on while its brackets are open
            brackets = ("()", "[]", "{}") if _is_data(lines[first - 1]) else ("()", "[]")
            depth = _depth(lines[first - 1], brackets)
            while depth > 0 and last < following - 1:
                depth += _depth(lines[last], brackets)
                last += 1
        yield first, last, following - 1


def _is_data(line: str) -> bool:
    return bool(re.search(r"= ?[\w.\[\]]{0,40}\{\s*$|\b(?:struct|enum|interface|message)\b", line[:LONGEST]))


def _depth(line: str, brackets: tuple[str, ...]) -> int:
    return sum(line.count(pair[0]) - line.count(pair[1]) for pair in brackets)
