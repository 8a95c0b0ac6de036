"""Masks what looks like a secret in text that is about to leave agytui. Every pattern runs in linear time."""

import re

from agytui.text import MASK

_PRIVATE_KEY = re.compile(
    r"(-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----)"
    r"(?:(?:\s|\\[rn]|[-+>\"',])*+(?!END )(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++))++"
    r"(?:(?:\s|\\[rn])++[A-Za-z0-9+/=]{1,15}+(?=(?:\s|\\[rn])*+-----END))?"
)
_TOKEN = re.compile(
    r"(?<![A-Za-z0-9_-])(?:AIza[\w-]{30,}|ya29\.[\w.-]{20,}|1//[\w-]{30,}|GOCSPX-[\w-]{20,}|AQ\.[\w-]{30,}"
    r"|sk-(?=[\w-]{0,60}\d)[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{20,}|gh[pousr]_\w{30,}|github_pat_\w{30,}"
    r"|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b|(?:hf|npm)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,}"
    r"|SG\.[\w-]{16,}+\.[\w-]{16,}|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*)",
    re.ASCII,
)
_IN_CONTEXT = re.compile(
    r"(://[^\s:/@]{0,256}+:)[^\s/]{1,256}(?=@)"
    r"|(\b(?:[Bb]earer|[Aa]uthorization[\"']?: ?[\"']?(?:Basic|[Tt]oken)) )(?=[\w.~+/=-]{0,80}[\dA-Z])[\w.~+/=-]{12,}"
    r"|(hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]+"
    r"|(--(?:[a-z]{1,12}-){0,2}(?:password|secret|token|api-key)[ =][\"']?)(?![-$<{\[])[^\s\"']+"
    r"|(\bcurl [^\n]{0,200}?(?:-u|--user) [\"']?[^\s:]{1,64}+:)[^\s\"']+"
)
_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)|(?<=_)(?:pass|pwd)|secret|token|credentials?"
    r"|(?:api|access|private|secret|signing|encryption|auth|license|master)[_ -]?key|密码|密钥|令牌)"
)
_NAMED = re.compile(
    rf"(?P<name>{_SECRET_NAME}(?:_(?:base|value|prod|dev|test|live|\d))?)"
    r"(?P<sign>[\"'`\]]{0,2}(?:: ?&?\w{1,12} ?(?==))?[ \t]{0,8}(?::=|=>|[:=：](?![:=])|(?<= )is |是|为)[ \t]{0,8})"
    r"(?![A-Za-z_][\w.]{0,64}+[(\[])"  # a call, whose arguments get a look of their own
    r"(?:(?P<quote>[\"'`])(?P<quoted>(?:(?!(?P=quote))[^\n]){4,512}+)(?=(?P=quote))"
    r"|(?P<bare>[^\s\"'`,;&<>\u3000-\u9fff\uff00-\uffef]{4,}+))",
    re.IGNORECASE,
)
_REFERENCE = re.compile(r"\$\{?[A-Za-z_]+\}?\Z|\$\(|\{|<|%\w+%\Z|\[hidden\]|\*+\Z|\.\.\.")
_CODE = re.compile(r"[A-Za-z_]+(?:[.-][A-Za-z_]+)*[)\]}:.?!]*\Z|[\d_.]{1,7}\Z")


def mask(text: str) -> str:
    """Keys of well-known shapes, passwords in addresses and headers, and values that are named as secrets."""
    text = _PRIVATE_KEY.sub(rf"\1{MASK}", text)
    text = _TOKEN.sub(MASK, text)
    text = _IN_CONTEXT.sub(lambda found: found[found.lastindex or 0] + MASK, text)
    return _NAMED.sub(_named, text)


def _named(found: re.Match[str]) -> str:
    name, sign, quote = found["name"], found["sign"], found["quote"] or ""
    value = found["quoted"] or found["bare"]
    if _REFERENCE.match(value):
        return found[0]
    # Unquoted, it is most often code or prose (`token = next(stream)`), except in the form that a shell takes.
    as_shell = sign == "=" and name.isupper()
    if not (quote or as_shell) and _CODE.match(value):
        return found[0]
    return f"{name}{sign}{quote}{MASK}"
