"""The text index: search, deletion, secrets and waste."""

import os
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agytui.ledger import search
from agytui.ledger.periods import ALL_TIME
from agytui.ledger.store import has_texts, open_texts
from agytui.ledger.waste import ranked
from agytui.paths import data_dir
from agytui.supervisor.history import ignoring
from agytui.supervisor.history.catalog import Finder, Order, excerpts, load_catalog
from agytui.supervisor.history.text_pass import index_texts
from tests.history.writing import Writer


def index(home):
    """Gives how many conversations had to be read."""
    home.json("report")
    steps = []
    index_texts(lambda done, total: steps.append(done))
    return len(steps)


def found(typed):
    rows = load_catalog({}).rows(Order("title"), {}, Finder().find(search.words_of(typed)))
    return [row.item.listed.id for row in rows if row.matches]


def stored():
    return b"".join(path.read_bytes() for path in data_dir().rglob("*") if path.is_file())


@pytest.fixture
def spoken(home):
    with Writer(home.root / "a.db") as writer:
        writer.turn("First", text="把购物车的折扣改成按行计算，见apply_discount函数。Café or NEAR")
        writer.run("pytest -q", "ImportError: zebra")
        writer.read("/work/shop/secret_notes.txt", "onlyinafile")
    with Writer(home.root / "b.db") as writer:
        writer.turn("Second", text="折断了 扣子 カートの割引 zebra")
    index(home)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("折", "ab"), ("折扣", "a"), ("购物车", "a"), ("扣折", ""), ("割引", "b"),
        ("见apply", "a"), ("discount函", "a"),
        ("ZEB", "ab"), ("zebra pytest", "a"), ("second zebra", "b"), ("cafe", "a"), ("apply_disc", "a"),
        ("secret_notes.txt", "a"), ("onlyinafile", ""), ("zebra OR nothing", ""), ("NEAR(", "a"), ('"zebra', "ab"),
        ("-pytest", "a"), ("text:zebra", ""), ("*", ""), ("reply", ""),
    ],
)  # fmt: skip
def test_search(spoken, typed, expected):
    assert found(typed) == list(expected)


def test_nothing_typed_is_syntax(spoken):
    @settings(max_examples=150, derandomize=True, deadline=None, database=None)
    @given(st.text(st.one_of(st.sampled_from("\"'*^():+-{}\\\0 折z"), st.characters()), max_size=12))
    def check(typed):
        assert set(found(typed)) <= {"a", "b"}
        assert {match.step for match in excerpts("a", search.words_of(typed), 5)[0]} <= {0, 1, 2, 3}

    check()


def test_a_match_is_shown_as_it_was_written(spoken):
    [match], matched = excerpts("a", ["折扣"], 5)
    assert matched and (match.step, match.parts[:2]) == (1, ("把购物车的", "折扣"))


def test_only_what_changed_is_read_and_a_rewind_is_followed(home, spoken):
    assert index(home) == 0
    with Writer(home.root / "c.db") as writer:
        writer.turn("Third", text="walrus")
    assert (index(home), found("walrus")) == (1, ["c"])
    (home.root / "c.db").unlink()
    with Writer(home.root / "d.db") as writer:
        writer.turn("Third", text="penguin")
    (home.root / "d.db").rename(home.root / "c.db")
    assert (index(home), found("walrus"), found("penguin")) == (1, [], ["c"])


def test_a_report_makes_no_text_index(home):
    with Writer(home.root / "a.db") as writer:
        writer.turn("Title", text="quixotic")
    for arguments in ((), ("--audit",), ("--by", "turn")):
        home.json("report", *arguments)
    assert not has_texts() and b"quixotic" not in stored()


def test_a_deleted_conversations_text_leaves_for_good(home, spoken):
    writer = Writer(home.root / "c.db")
    for word in ("xylophone", "quixotic", "鼹鼠"):
        writer.turn(f"About {word}", 1000, text=f"{word} " * 3000)
        writer.read(f"/work/shop/node_modules/{word}", "text")
        index(home)
    # A rewind, whose words FTS5 still keeps.
    writer.db.executescript("DELETE FROM steps WHERE idx >= 6; DELETE FROM gen_metadata WHERE idx = 2")
    path = writer.close()
    index(home)
    assert b"uixotic" in stored()
    with open_texts() as other_agytui:
        other_agytui.execute("SELECT count(*) FROM sources").fetchall()
        path.unlink()
        assert home.json("report")["totals"]["input"] == 3200
        assert not [word for word in ("ylophone", "uixotic", "鼹", "node_modules") if word.encode() in stored()]
    gone = load_catalog({}).items["c"].listed
    assert (gone.state, gone.title, gone.usage.input, found("zebra")) == ("deleted", "", 3000, ["a", "b"])


@pytest.mark.parametrize("known_at_first", [True, False])
def test_a_known_secret_is_in_no_index(home, monkeypatch, known_at_first):
    secret = f"planted{os.urandom(8).hex()}"
    with Writer(home.root / "a.db") as writer:
        writer.turn(f"Use {secret}", text=f"I used {secret}.")
        writer.run(f"curl -k {secret}", f"KEY={secret}")
    if not known_at_first:
        index(home)
    monkeypatch.setenv("GEMINI_API_KEY", secret)
    index(home)
    assert secret[7:].encode() not in stored() and found("curl") == ["a"]


def test_a_damaged_index_is_made_again_and_not_kept(home, spoken):
    (data_dir() / "texts.db").write_bytes(b"junk and text" * 100)
    assert (index(home), found("zebra")) == (2, ["a", "b"])
    assert b"junk and text" not in stored()


def test_subagents_stand_under_their_parent_whatever_the_files_say(home):
    family = (("top", None), ("other", None), ("child", "top"), ("orphan", "gone"), ("x", "y"), ("y", "x"))
    for number, (name, parent) in enumerate(family):
        with Writer(home.root / f"{name}.db", time.time() - 900 + number, parent) as writer:
            writer.turn(f"Say {name}", 90)
    index(home)
    catalog = load_catalog({})
    rows = [(row.item.listed.id, row.item.depth, row.item.tokens) for row in catalog.rows(Order(), {}, {})]
    assert rows[2:] == [("orphan", 0, 100), ("other", 0, 100), ("top", 0, 200), ("child", 1, 100)]
    assert {name for name, *_ in rows[:2]} == {"x", "y"}
    narrowed = catalog.rows(Order(), {}, {"child": set()})
    assert [(row.item.listed.id, row.matches) for row in narrowed] == [("top", False), ("child", True)]


def test_waste(home, tmp_path):
    shop = tmp_path / "shop"
    shop.mkdir()
    with Writer(home.root / "a.db", workspace=shop) as writer:
        writer.turn("Go.", 9_000)
        for name, content in (("a.py", "1"), ("a.py", "1"), ("a.py", "2"), ("src/build/x.py", "3"), ("build", "4")):
            writer.read(shop / name, content * 400)
        writer.edit(shop / "a.py", "2", "1")
        writer.read(shop / "a.py", "1" * 400)
        for name in ("node_modules/x/y.js", "web [2]/dist/app.js", "../elsewhere/node_modules/z.js"):
            writer.read(shop / name, "5" * 800)
        for _ in range(4):
            writer.answer(990, 9_000)
            writer.run("pytest", "FAILED", 1)
        writer.answer(20_000)
        writer.summary("Short.", 50_000, seconds=65)
        writer.answer(5_000)
    home.add(writer.path, "copy")
    index(home)
    wasted = ranked(ALL_TIME)
    assert sorted((it.kind, it.subject, it.tokens, it.estimated, round(it.seconds)) for it in wasted) == [
        ("cache miss", "", 20_000, False, 0),
        ("compaction", "", 50_000, False, 65),
        ("folder", "node_modules", 200, True, 0),
        ("folder", "web [2]/dist", 200, True, 0),
        ("loop", "pytest", 30_000, False, 0),
        ("read again", str(shop / "a.py"), 100, True, 0),
    ]
    file = shop / ".antigravityignore"
    file.write_bytes(b"\xef\xbb\xbfnode_modules/\r\n# mine")
    ignoring.add_lines(str(shop), ignoring.missing_lines(wasted, str(shop)))
    assert file.read_bytes() == b"\xef\xbb\xbfnode_modules/\r\n# mine\r\n/web \\[2\\]/dist/\r\n"
    assert ignoring.missing_lines(wasted, str(shop)) == []


def test_a_file_that_cannot_be_read_is_not_taken_for_deleted(home, spoken):
    (home.root / "a.db").write_bytes(b"junk" * 100)
    (home.root / "b.db").unlink()
    index(home)
    listed = load_catalog({}).items["a"].listed
    assert (listed.state, listed.title, listed.usage.input) == ("unreadable", "First", 100)
