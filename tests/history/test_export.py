from markdown_it import MarkdownIt

from agytui.continuity.dropped import dropped_by
from agytui.conversations.reader import Reader
from tests.history.writing import Writer

KEY = "AIzaSyD" + "x7Kq" * 8


def test_an_export_has_the_whole_conversation(home, recorded):
    text = home.run("export", home.add(recorded["fix"].path).stem[:6]).stdout
    assert text.startswith("# Fix the cart.") and text.count("## You") == 2
    assert "```diff\n" in text and "Write that down." in text and "exit 1" in text
    text = home.run("export", home.add(recorded["long"].path).stem).stdout
    assert text.count("**compacted") == text.count("> Read **some** catalog files.") == 2


def test_what_looks_like_a_secret_is_masked_everywhere(home):
    with Writer(home.root / "a.db") as writer:
        writer.turn(f"{'long ' * 12}{KEY}", text=f"It is {KEY}.")
        writer.run(f"curl -H 'x: {KEY}'", f"DB_PASSWORD=hunter2hunter2\n{KEY}")
        writer.edit("/work/shop/.env", "A=1", f"A={KEY}")
        writer.tool("new_tool", {"key": KEY}, KEY)
        writer.summary(f"Use {KEY}")
    text = home.run("export", "a").stdout
    assert "AIza" not in text and "hunter2" not in text and "curl -H" in text


def test_outside_text_cannot_take_over_the_document(home):
    with Writer(home.root / "a.db") as writer:
        writer.turn("<img src=x> # [a](b)", text="```python\nnever closed")
        writer.run("echo `a`", "```\n<script>alert(1)</script>\n````\n\x1b]0;title\x07")
        writer.turn("<!-- open", text="![beacon](https://example.com/x)")
        writer.turn("Last", text="The **end**.")
    text = home.run("export", "a").stdout
    html = MarkdownIt().render(text)
    assert not [tag for tag in ("<img", "<script", "<!--", "<a ", "\x1b") if tag in html]
    assert html.count("<h2>You") == 3 and "<strong>end</strong>" in html and "<code>echo `a`</code>" in html


def test_a_file_is_never_replaced(home, recorded, tmp_path):
    name, target = home.add(recorded["fix"].path).stem, tmp_path / "说明 1.md"
    assert home.run("export", name, "-o", str(target)).exit_code == 0
    assert (target.read_text(), target.stat().st_mode & 0o077) == (home.run("export", name).stdout, 0)
    target.write_text("mine")
    (tmp_path / "link.md").symlink_to(tmp_path / "elsewhere")
    for path, cause in ((target, "exists"), (tmp_path / "link.md", "exists"), (tmp_path / "no" / "x", "Cannot write")):
        result = home.run("export", name, "-o", str(path))
        assert result.exit_code == 1 and cause in result.stderr
    assert target.read_text() == "mine" and not (tmp_path / "elsewhere").exists()


def test_what_each_summary_dropped(home):
    with Writer(home.root / "a.db") as writer:
        writer.turn("Keep `apply_discount`.", 9_000, text="I will rename CartLine and tax_rate.")
        writer.read("/work/shop/tax.py", "def vat(total):\n    pass\n")
        writer.read("/work/shop/cart.py", "x = 1")
        writer.edit("/work/shop/pricing/line.py", "pass", "def line_total(item):")
        writer.summary("改了line.py里的line_total。See my_cart.py, tax_rate_2.", requests="Keep `apply_discount`.")
        writer.answer(5_000)
        writer.summary("Nothing of note.")
        writer.answer(4_000)
        writer.answer(3_000, reason=2)
    first, second, truncation = dropped_by(Reader(str(writer.path)).read())
    assert (first.files, first.names) == (["cart.py", "tax.py"], ["CartLine", "tax_rate", "vat"])
    assert (first.kept_files, first.kept_names) == (["pricing/line.py"], ["apply_discount", "line_total"])
    assert (second.files, second.names) == (first.kept_files, first.kept_names)
    assert truncation.compaction.silent and not truncation.files


def test_the_engine_keeps_the_prompts_beside_a_summary(recorded):
    conversation = Reader(str(recorded["long"].path)).read()
    assert {conversation.steps[found.step].requests for found in conversation.compactions} == {"Read the catalog."}
    assert all(found.files for found in dropped_by(conversation))
