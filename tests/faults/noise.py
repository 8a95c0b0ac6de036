"""Seeded input that is nearly what agy writes: the right shapes, with wrong and extreme values in them."""

import json
import random

from google.protobuf.descriptor import FieldDescriptor

from agytui.conversations import schema_pb2 as pb
from tests.rig.recordings import HOSTILE
from tests.rig.rows import encode

WORDS = (
    *(
        "",
        " ",
        "\n",
        "\r",
        "\t",
        "\0",
        "\ud800",
        "é",
        "完成",
        "👩‍👩‍👧",
        "\u202e",
        "-",
        "+",
        "~",
        "/",
        "..",
        "\\",
        "%s",
        "{",
        '"',
    ),
    *(
        "```",
        "```py\n",
        "# ",
        "| a |\n|-|\n",
        "> " * 30,
        "1. ",
        "* ",
        "[a](",
        "<summary>",
        "[/",
        "file://",
        "%00",
        "%ff",
    ),
    *("cart.py", "/shop/cart.py", "~nobody/x", "pytest", "sleep 1; ", "FAILED a - assert 1", "Traceback", "x" * 300),
    *("The command exited with code 1.\nOutput:\n", "Created At: now\n", "\n⚠ ", "AGY_ERROR:", "panic: ", "code 503"),
    *("quota reached. ", "QUOTA_EXHAUSTED", "Resets in ", "quotaResetDelay: ", "quotaResetTimeStamp: ", "²", "٣"),
    *("9999h", "59m", "7.5s", "12ms", "9" * 30, "2027-01-31T09:00:00Z", "2999-12-31T23:59:59-23:59", "0001-01-01"),
    *("gemini-5h", "3p-weekly", "argon", "gemini-4-carbon", HOSTILE),
)
NUMBERS = (0, 0, 1, 1, 2, 3, 7, 10, 429, 5000, 256_000, 1_800_000_000, 2**31 - 1, 2**32 - 1, 2**35 - 1, 2**63 - 1, -1)
ODD = (None, True, False, 0.5, -0.0, 1e-320, 1e308, float("nan"), float("inf"), 10**400, [], {}, [[]], [None], {"": {}})
TOOLS = ("view_file", "write_to_file", "edit_file", "run_command", "grep_search", "invoke_subagent", "new")
CHANGE = {"TargetContent": str, "ReplacementContent": str}
ARGUMENTS = {
    **dict.fromkeys(("CommandLine", "Cwd", "AbsolutePath", "TargetFile", "Query", "CodeContent", "toolSummary"), str),
    **CHANGE,
    "ReplacementChunks": [CHANGE],
    "Subagents": [{"Role": str, "Prompt": str}],
}


class Noise(random.Random):
    def text(self):
        return "".join(self.choices(WORDS, k=self.choice((1, 1, 2, 3, 8))))

    def like(self, shape):
        """A tuple offers choices, a list repeats its item, and `str` or `int` stands for any value of that type."""
        if self.random() < 0.06:
            return self.choice((*ODD, self.text(), self.choice(NUMBERS)))
        match shape:
            case dict():
                known = {key: self.like(inner) for key, inner in shape.items() if self.random() < 0.88}
                return known | ({self.text(): self.choice(ODD)} if self.random() < 0.1 else {})
            case list():
                return [self.like(shape[0]) for _ in range(self.randrange(4))]
            case tuple():
                return self.like(self.choice(shape))
        return self.text() if shape is str else self.choice(NUMBERS) if shape is int else shape

    def json(self, shape):
        return self.damaged(json.dumps(self.like(shape)).encode())

    def damaged(self, raw):
        """One in twenty is cut or has bytes replaced."""
        if not raw or self.random() > 0.05:
            return raw
        at = self.randrange(len(raw))
        return raw[:at] + self.choice((b"", self.randbytes(2) + raw[at + 1 :]))

    def message(self, kind):
        return self.damaged(encode(self.fields(kind.DESCRIPTOR)))

    def fields(self, descriptor):
        """Most of a message's fields, by number, and at times one that no release has."""
        share = 0.35 if len(descriptor.fields) > 10 else 0.75
        chosen = [field for field in descriptor.fields if self.random() < share]
        values = {f.number: [self._value(f) for _ in range(self.randrange(4) if f.is_repeated else 1)] for f in chosen}
        return values | ({self.randrange(1, 300): self.choice((7, "new"))} if self.random() < 0.05 else {})

    def _value(self, field):
        if field.message_type:
            return self.fields(field.message_type)
        if field.type != FieldDescriptor.TYPE_BYTES:
            return self.choice((self.randrange(12), self.choice(NUMBERS))) % 2**64
        if field.name == "arguments":
            return self.json(ARGUMENTS)
        if field.name in ("breakdown", "value"):
            return self.message(pb.Breakdown if field.name == "breakdown" else pb.Step)
        if field.full_name.endswith("ToolCall.name"):
            return self.choice(TOOLS)
        return self.text().encode(errors="surrogatepass")
