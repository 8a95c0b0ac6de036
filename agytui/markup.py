"""Markdown that outside text cannot break out of."""

import re


def code(text: str) -> str:
    ticks, line = _ticks(text, 1), text.replace("\n", " ")
    return f"{ticks} {line} {ticks}" if "`" in text else f"`{line}`"


def fenced(text: str, language: str = "", *, indent: str = "") -> str:
    ticks = _ticks(text, 3)
    return "\n".join(indent + line for line in (ticks + language, *text.strip("\n").split("\n"), ticks))


def quoted(text: str) -> str:
    return text and "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def escaped(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>&#~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
