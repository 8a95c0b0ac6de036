import os

from tests.checkpoints.trees import everything, put


def test_save_list_diff_restore_and_undo(shop, home, monkeypatch):
    monkeypatch.chdir(shop)
    assert "has no checkpoints" in home.run("checkpoint", "list").output
    put(shop, {".env": "A=1", b"caf\xe9\x1b[2J": "x"})
    saved, then = home.json("checkpoint", "save", "a start"), everything(shop)
    assert (saved["files"], saved["skipped"]) == (3, [{"path": ".env", "reason": "secret"}])
    put(shop, {"cart.py": "TEA = 480\n", "logo": b"\0\1", b"caf\xe9\x1b[2J": "\x1b]0;title\x07"})
    (shop / "docs/guide.md").chmod(0o600)
    before = everything(shop)

    shown = home.run("checkpoint", "diff", saved["id"][:4]).output
    for part in (
        "changed cart.py\n@@ -1 +1 @@\n-TEA = 450\n+TEA = 480\n",
        "mode 644 → mode 600",
        "new logo\n\\ binary",
    ):
        assert part in shown
    assert "caf\\xe9␛[2J" in shown and "\x1b" not in shown
    plan = home.json("checkpoint", "restore", saved["id"], "--dry-run")
    assert {os.fsencode(change["path"]): change["action"] for change in plan["changes"]} == {
        b"caf\xe9\x1b[2J": "rewrite",
        b"cart.py": "rewrite",
        b"docs/guide.md": "rewrite",
        b"logo": "delete",
    }
    for answer, said in (("n\n", "Nothing was changed"), ("", "pass --yes")):
        assert said in home.run("checkpoint", "restore", saved["id"], input=answer).output
    assert everything(shop) == before

    assert "3 files rewritten, 1 file deleted" in home.run("checkpoint", "restore", saved["id"], input="y\n").output
    assert everything(shop) == then
    monkeypatch.chdir(home.path)
    listing = home.json("checkpoint", "list", "-C", str(shop))
    assert [each["reason"] for each in listing["checkpoints"]] == [f"before restore {saved['id']}", "a start"]
    assert (listing["can_undo"], listing["interrupted"]) == (True, False)
    assert home.json("checkpoint", "undo", "-y", "-C", str(shop))["saved"]
    assert everything(shop) == before


def test_mistakes_are_named(shop, home, monkeypatch):
    monkeypatch.chdir(shop)
    for words, said in (
        (["restore", "beef", "-y"], "has no checkpoint 'beef'"),
        (["restore", "", "-y"], "has no checkpoint ''"),
        (["undo", "-y"], "no restore to undo"),
        (["finish", "-y"], "no interrupted restore"),
        (["undo", "--json"], "--yes or --dry-run"),
        (["save", "-C", str(home.path)], "home folder"),
    ):
        result = home.run("checkpoint", *words)
        assert result.exit_code == 1 and said in result.output
