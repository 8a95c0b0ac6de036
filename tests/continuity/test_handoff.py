import asyncio
import os
import time

import pytest

from agytui.continuity.changes import changed_files
from agytui.continuity.checkpoints.saving import take
from agytui.continuity.definitions import definitions
from agytui.continuity.handoff.brief import LIMIT, brief
from agytui.continuity.handoff.sizing import GAP, estimate
from agytui.conversations.model import Checkpoint, Conversation, Prompt, Reply, Status, Tool
from agytui.conversations.reader import Reader
from agytui.demo import shop
from agytui.demo.answers import Answer, edit, read, run, write
from agytui.demo.engine import engine
from agytui.demo.model import ScriptedModel
from agytui.errors import Problem
from tests.checkpoints.trees import put
from tests.rig.recordings import TESTS
from tests.rig.shared import needs_shared, reference

REQUESTS = ["Add tax.\n\n  Keep ```cents``` as ints; 不要改 test_cart.py.", "Now read the catalog and drop the toys."]
TAX = 'RATE_BP = 825\n\n\ndef taxed(\n    cents: int,\n    *,\n    region: str = "CA",\n) -> int:\n    return cents\n'


def work(folder):
    yield Answer(tool=write(folder / "tax.py", TAX))
    yield Answer(tool=edit(folder / "cart.py", "// 100", "// 10"))
    yield Answer(tool=run("echo 'LIMIT = 7' > made.py && mv catalog/pets.py catalog/animals.py", folder))
    yield Answer(tool=run(TESTS, folder))
    yield Answer(tool=run("grep nothing cart.py", folder))
    yield Answer("I chose basis points instead of floats. All tests pass.")
    for name in shop.DEPARTMENTS[:20]:
        yield Answer(tool=read(folder / "catalog" / f"{name.replace('pets', 'animals')}.py"))
    yield Answer(tool=edit(folder / "catalog" / "audio.py", "cents=5599", "cents=1234"))
    yield Answer(tool=run("rm catalog/toys.py", folder))
    yield Answer("Dropped the toys.")


async def record(home, folder, answers, prompts):
    async def script(request):
        return Answer("<summary>Worked on tax.</summary>") if request.wants_summary else next(answers)

    async with engine(ScriptedModel("gemini-4-carbon", script, [].append), home, folder) as agent:
        for prompt in prompts:
            await (await agent.chat(prompt)).text()
    return Reader(str(max(home.glob(".gemini/*/conversations/*.db"), key=os.path.getmtime))).read()


def test_a_full_window_on_googles_engine(home):
    folder = home.path / "shop"
    shop.build_shop(folder)
    take(folder, "before the turn")
    conversation = asyncio.run(record(home.path, folder, work(folder), REQUESTS))
    assert conversation.compactions[0].before > 240_000
    os.utime(folder / "catalog" / "books.py", (time.time() + 60,) * 2)
    os.utime(folder / "cart.py", (time.time() + 60,) * 2)

    text = home.run("handoff", conversation.id[:6]).stdout
    asked, disk, recorded, claims = text.split("\n## ")[1:]
    assert all(request in asked for request in REQUESTS)
    for fact in (
        "RATE_BP = 825",
        '      region: str = "CA",\n  ) -> int:',
        "`cart.py` +1 −1 · CHANGED SINCE",
        '"aud-0500": dict(cents=1234',
        "- `made.py`\n  ```\n  LIMIT = 7",
        "`catalog/animals.py`",
        "Deleted since it began\n\n- `catalog/pets.py`\n- `catalog/toys.py`",
        "Read, and CHANGED SINCE\n\n- `catalog/books.py`",
        "`catalog/bakery.py`",
    ):
        assert fact in disk
    assert "AssertionError: -1800 != 900" in recorded and "It has not passed since" in recorded
    assert "grep" not in recorded
    assert "I chose basis points" in claims and "Worked on tax." in claims
    assert "All tests pass" in claims and "All tests pass" not in disk + recorded

    sizes = [
        asyncio.run(record(home.path, folder, iter([Answer("Yes.")]), [prompt])).context.used for prompt in (text, "?")
    ]
    assert sizes[0] - sizes[1] <= estimate(text) <= LIMIT


@needs_shared
@pytest.mark.parametrize("name", ["two-compactions", "mid-compaction", "older-engine", "verify-loop", "awkward-text"])
def test_the_reference_conversations(name):
    conversation = Reader(str(reference(name)[0])).read()
    text = brief(conversation)
    assert estimate(text) <= LIMIT and "\x1b" not in text
    for step in conversation.steps:
        assert not isinstance(step, Prompt) or step.text in text
        assert not (isinstance(step, Tool) and step.diff) or os.path.basename(step.target) in text


def made_up(folder, *steps, title="Work"):
    """A step is a class and its fields."""
    now = time.time()
    built = tuple(kind(n, Status.DONE, now - 5, now + 5, *rest, **more) for n, (kind, *rest, more) in enumerate(steps))
    return Conversation("abc", str(folder / "abc.db"), title, str(folder), steps=built)


def asks(text):
    return Prompt, text, {}


def edits(path, diff="+x"):
    return Tool, "edit_file", "edit", str(path), {"diff": diff}


def runs(command, code, output=""):
    return Tool, "run_command", "run", command, {"exit_code": code, "output": output}


@pytest.mark.parametrize(("files", "prompts", "words"), [(400, 5, 10), (30, 400, 30), (60, 3, 50_000)])
def test_too_much_of_everything_still_fits_and_names_every_file(tmp_path, files, prompts, words):
    names = [f"pkg{n % 10}/part{n}/module{n}.py" for n in range(files)]
    put(tmp_path / "w", dict.fromkeys(names, "".join(f"def step_{n}(a, b={n}): ...\n" for n in range(80))))
    steps = []
    for n in range(prompts):
        steps += [asks(f"Request {n}: {'word ' * words}end {n}."), (Reply, f"I decided on plan {n}. " * 300, {})]
        steps += [(Checkpoint, False, "", f"总结 {n} " * 2000, False, {}), runs(f"make t{n}", 2, "E 1\n" * 9000)]
    text = brief(made_up(tmp_path / "w", *steps, *(edits(tmp_path / "w" / name) for name in names)))
    assert LIMIT * 0.75 < estimate(text) <= LIMIT
    assert all(os.path.basename(name) in text for name in names)
    for part in ("Request 0:", f"end {prompts - 1}.", f"make t{prompts - 1}", "def step_0(a, b=0)", "### Decisions"):
        assert part in text
    assert ("agytui export abc" in text) == (prompts * words > 5000)


def test_a_long_request_stays_whole_while_there_is_room(tmp_path):
    put(tmp_path / "w", {"a.py": "A = 1\n"})
    request = "one two six " * 2300
    assert request in brief(made_up(tmp_path / "w", asks(request), edits(tmp_path / "w/a.py")))


def test_the_agents_own_definitions_come_first(tmp_path):
    put(tmp_path / "w", {"big.py": "".join(f"def step_{n}():\n    return {n}\n" for n in range(3000))})
    text = brief(made_up(tmp_path / "w", asks("Go."), edits(tmp_path / "w/big.py", "+    return 2999")))
    assert "def step_2999():" in text and "more definitions in it" in text


def test_secrets_are_masked_wherever_they_are(tmp_path):
    key, plain, folder = "AIza" + "x7" * 18, "Correct-Horse-Battery", tmp_path / "w"
    put(folder, {".env": f"DSN={plain}\nMODE=development\n", "settings.py": f'KEY = "{key}"\nDSN = "{plain}"\n'})
    conversation = made_up(
        folder,
        asks(f"In development, use {key}"),
        edits(folder / ".env", f"+DSN={plain}"),
        edits(folder / "gone.env", "+OTHER=Wrong-Horse"),
        edits(folder / "settings.py"),
        runs(f"TOKEN={plain} pytest", 1, f"cannot reach {plain}"),
        (Reply, f"I chose {key}.", {}),
        title=f"In development, use {key[:20]}…",
    )
    text = brief(conversation)
    assert "AIza" not in text and "Horse" not in text
    assert "`.env`" in text and "In development, use [hidden]" in text


def test_a_check_that_still_fails_comes_before_a_later_one_that_was_fixed(tmp_path):
    steps = asks("Go."), runs("mypy", 1, "bad type"), runs("pytest", 1, "bad sum"), edits("a.py"), runs("pytest", 0)
    text = brief(made_up(tmp_path / "w", *steps))
    assert "bad type" in text and "1 edit came after it" in text and "bad sum" not in text


def test_a_second_handoff_keeps_the_first_requests_and_drops_the_old_code(tmp_path):
    put(tmp_path / "w", {"a.py": "OLD = 1\n"})
    first = brief(made_up(tmp_path / "w", asks("Keep the API."), edits(tmp_path / "w/a.py")))
    put(tmp_path / "w", {"a.py": "NEW = 2\n"})
    second = brief(made_up(tmp_path / "w", asks(f"A note.\n{first}"), asks("More.")))
    assert "OLD = 1" in first and "OLD = 1" not in second and GAP not in second
    assert "Keep the API." in second and "NEW = 2" in second


def test_a_conversation_with_no_request_is_refused(tmp_path):
    with pytest.raises(Problem, match="no request"):
        brief(made_up(tmp_path))


def test_a_failed_edit_changed_nothing(tmp_path):
    failed = Tool, "edit_file", "edit", "b.py", {"error": "no match"}
    conversation = made_up(
        tmp_path, edits("a.py"), failed, edits("file://" + str(tmp_path / "c%20d.py")), edits("./a.py")
    )
    assert [file.name for file in changed_files(conversation)] == ["a.py", "c d.py"]


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.py", "\ufeff@cache\r\ndef f(a=1):  # why\r\n    x = 2\r\n", ["@cache\ndef f(a=1):  # why"]),
        (
            "a.py",
            "class A(B):\n    'Doc.'\n    n: int = 3\n    def m(s): ...\n",
            ["class A(B):", "    n: int = 3", "    def m(s): ..."],
        ),
        ("a.py", "MAX = 3\ndef broken(a,\n   b):\n    if\n", ["MAX = 3", "def broken(a,\n   b):"]),
        (
            "a.ts",
            "export const N = 5;\nexport function f(a: T) {\n  if (a) {\n    const x = 1;\n  }\n}\n",
            ["export const N = 5;", "export function f(a: T) {"],
        ),
        (
            "a.go",
            "type P struct {\n\tX int\n}\n\nfunc (p P) Y() int {\n\treturn 1\n}\n",
            ["type P struct {\n\tX int\n}", "func (p P) Y() int {"],
        ),
        (
            "a.rs",
            "pub const N: u8 = 1;\npub(crate) async fn f() {\n    let x = 1;\n}\n",
            ["pub const N: u8 = 1;", "pub(crate) async fn f() {"],
        ),
        (
            "A.java",
            "  private static final int N = 1;\n  public int f(int a) {\n    return g(a);\n",
            ["  private static final int N = 1;", "  public int f(int a) {"],
        ),
        ("a.c", "#define N 4\nstatic int *f(char *s) {\n  while (s) {\n", ["#define N 4", "static int *f(char *s) {"]),
        ("a.toml", "# note\n[tool]\nsize = 3\n", ["[tool]", "size = 3"]),
        (".env", "A=1\n", []),
        ("a.bin", "def \0", []),
    ],
)
def test_definitions_are_as_written(tmp_path, name, source, expected):
    put(tmp_path, {name: source})
    assert [each.text for each in definitions(tmp_path / name)] == expected
