import errno
import os
import random
import shutil

import pytest

from agytui.continuity.checkpoints import applying
from agytui.continuity.checkpoints.restoring import FINISH, UNDO, Stale, last_restore, preview, restore
from agytui.continuity.checkpoints.saving import listed, take
from agytui.continuity.checkpoints.store import Store
from agytui.errors import Problem
from tests.checkpoints.trees import Link, all_stored, configure, everything, git, go, put

NAMES = ["a", "b", "a b", "\"q'", "商店", b"\xff\xfe", "new\nline", "-r", ":x", "*", "back\\slash", "git~1"]
EXCLUDED = ["x.log", ".env", "build", ".gitignore", ".gitignore"]


def disturb(folder, noise, names, outside):
    """Write, remove, link and chmod at random, putting files in the place of folders and the reverse."""
    for _ in range(noise.randrange(4, 14)):
        path = folder
        for name in noise.choices(names, k=noise.randint(1, 3)):
            if path.is_symlink() or path.is_file():
                path.unlink()
            path.mkdir(exist_ok=True, mode=noise.choice([0o755, 0o700]) if path == folder else 0o755)
            path /= os.fsdecode(name)
        if path.is_file() and not path.is_symlink() and noise.random() < 0.4:
            path.chmod(noise.choice([0o600, 0o755, 0o664, 0o444]))
            continue
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
        kinds = [noise.randbytes(noise.randrange(60)), b"a\r\nb\n", None, Link(str(outside)), Link("nowhere"), False]
        if path.name == ".gitignore":
            kinds = ["\n".join(noise.sample(["*.log", "build/", "a", "/b", "*", "!a b", "商店/"], 2)), False]
        if (content := noise.choice(kinds)) is not False:
            put(path.parent, {path.name: content})


@pytest.mark.parametrize("seed", range(int(os.environ.get("RESTORE_SEEDS", 24))))
def test_restore_then_undo_gives_back_every_byte(shop, home, seed):
    """Half of the seeds add ignore rules, secrets and repositories; in the rest the restore itself must be exact."""
    noise, plain, outside = random.Random(seed), seed % 2, home.path / "outside"
    names = noise.sample(NAMES, 3) + ([] if plain else [*EXCLUDED, "a", "b"])
    put(outside, dict.fromkeys(NAMES, "not yours"))
    untouched = everything(outside)
    if seed % 4 == 2:
        git(shop, "init")
        git(shop / "docs", "init")
    disturb(shop, noise, names, outside)
    checkpoint, then = take(shop, ""), everything(shop)
    disturb(shop, noise, names, outside)
    before = everything(shop)

    restored = go(shop, checkpoint.id)
    after = everything(shop)
    assert not plain or after == then
    for path, entry in after.items():
        assert entry in (then.get(path), before.get(path))
    for path in then.keys() & before.keys():
        assert path in after or then[path] != before[path]
    if restored.saved:
        go(shop, UNDO)
        assert everything(shop) == before
        go(shop, UNDO)
        assert everything(shop) == after
    assert everything(outside) == untouched


def test_a_file_that_was_ignored_then_is_not_taken_for_new(shop):
    put(shop, {".gitignore": "data/\n*.db\n", "data/rows": "precious", "only/app.db": "precious"})
    checkpoint = take(shop, "")
    (shop / ".gitignore").unlink()
    put(shop, {"data/more": "precious", "only/new.py": ""})
    assert [change.path for change in go(shop, checkpoint.id).plan.changes] == [b".gitignore", b"only/new.py"]
    assert b"precious" not in all_stored(shop)


def test_a_file_that_is_ignored_now_is_left_until_the_rules_are_back(shop):
    checkpoint = take(shop, "")
    put(shop, {".gitignore": "cart.py\n", "cart.py": "unsaved"})
    assert go(shop, checkpoint.id).plan.kept == {b"cart.py": "not saved: ignored now"}
    assert (shop / "cart.py").read_text() == "unsaved"
    go(shop, checkpoint.id)
    assert (shop / "cart.py").read_text() == "TEA = 450\n"


def test_undo_is_not_stopped_by_what_the_restore_uncovered(shop):
    configure(max_files=20)
    checkpoint = take(shop, "")
    put(shop, {".gitignore": "deps/\n"} | {f"deps/{number}": "" for number in range(30)})
    before = everything(shop)
    go(shop, checkpoint.id)
    go(shop, UNDO)
    assert everything(shop) == before


def test_what_could_not_be_saved_is_never_overwritten_or_deleted(shop):
    configure(max_file_mb=1)
    put(shop, {"shrank": bytes(2_000_000), "key": "public", "spot": "file", "lib/x": "x", ".gitignore": "*.o\n/lib\n"})
    put(shop, {"src/x": "x", ".env": "A=1"})
    checkpoint = take(shop, "")
    (shop / "spot").unlink()
    shutil.rmtree(shop / "src")
    put(shop, {"cart.py": bytes(2_000_000), "shrank": "small", "key": "-----BEGIN PRIVATE KEY-----", "spot/x.o": ""})
    put(shop, {"src": bytes(2_000_000), ".env": "A=2"})
    before = everything(shop)
    plan = go(shop, checkpoint.id).plan
    assert everything(shop) == before
    assert plan.kept.keys() >= {b"cart.py", b"shrank", b"key", b"spot", b"src", b".env"}


def test_a_link_in_the_place_of_a_folder_is_not_followed(shop, home):
    put(home.path, {"outside/guide.md": "not yours"})
    checkpoint = take(shop, "")
    shutil.rmtree(shop / "docs")
    put(shop, {"docs": Link("../outside"), ".gitignore": "docs\n"})
    assert go(shop, checkpoint.id).plan.kept == {b"docs/guide.md": "docs is in the way, and stays"}
    go(shop, checkpoint.id)
    assert (shop / "docs/guide.md").read_text() == "# Guide\n"
    assert (home.path / "outside/guide.md").read_text() == "not yours"


def test_a_hard_link_elsewhere_keeps_its_bytes(shop, home):
    checkpoint = take(shop, "")
    put(shop, {"cart.py": "shared"})
    os.link(shop / "cart.py", home.path / "twin")
    go(shop, checkpoint.id)
    assert (home.path / "twin").read_text() == "shared"


def test_a_workspace_that_was_deleted_comes_back(shop):
    put(shop, {"uploads": None})
    (shop / "docs").chmod(0o700)
    checkpoint, before = take(shop, ""), everything(shop)
    shutil.rmtree(shop)
    go(shop, checkpoint.id)
    assert everything(shop) == before


def test_a_change_after_the_preview_stops_the_restore(shop):
    checkpoint = take(shop, "")
    put(shop, {"cart.py": "one"})
    seen = preview(shop, checkpoint.id)
    put(shop, {"idea.txt": "typed just now"})
    with pytest.raises(Stale, match=r"idea\.txt changed after the preview") as stale:
        restore(shop, checkpoint.id, seen)
    assert (shop / "cart.py").read_text() == "one" and listed(shop) == [checkpoint]
    put(shop, {"idea.txt": "and it keeps changing"})
    restore(shop, checkpoint.id, stale.value.plan, stale.value.paths)
    go(shop, UNDO)
    assert (shop / "idea.txt").read_text() == "and it keeps changing"


def test_a_change_during_the_restore_is_left_as_it_is(shop, monkeypatch):
    checkpoint, apply = take(shop, ""), applying.Applier.apply
    (shop / "docs/guide.md").unlink()
    put(shop, {"cart.py": "one", "new": "one"})
    late = dict.fromkeys(("cart.py", "docs/guide.md", "new"), "late")
    monkeypatch.setattr(applying.Applier, "apply", lambda *arguments: put(shop, late) or apply(*arguments))
    assert restore(shop, checkpoint.id).missed.keys() == set(map(os.fsencode, late))
    assert {(shop / name).read_text() for name in late} == {"late"}


def test_undo_leaves_later_work_in_other_files(shop):
    checkpoint = take(shop, "")
    put(shop, {"cart.py": "one"})
    go(shop, checkpoint.id)
    put(shop, {"later": "work"})
    go(shop, UNDO)
    assert [(shop / name).read_text() for name in ("cart.py", "later")] == ["one", "work"]


@pytest.mark.parametrize("way", [FINISH, UNDO])
def test_a_restore_that_fills_the_disk_can_be_finished_or_undone(shop, monkeypatch, way):
    checkpoint, then = take(shop, ""), everything(shop)
    put(shop, {"cart.py": "one", "docs/guide.md": "two", "new/file": "three"})
    before, rename = everything(shop), os.replace

    def fill_up(source, target):
        if os.fsencode(target).endswith(b"guide.md"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        rename(source, target)

    with monkeypatch.context() as patch, pytest.raises(Problem, match=r"No space left.*finished or undone"):
        patch.setattr(os, "replace", fill_up)
        restore(shop, checkpoint.id)
    assert not last_restore(shop).done
    go(shop, way)
    assert everything(shop) == (then if way == FINISH else before) and last_restore(shop).done
    if way == FINISH:
        go(shop, UNDO)
        assert everything(shop) == before


def test_a_damaged_store_changes_nothing(shop):
    put(shop, {"cart.py": random.Random(1).randbytes(50_000)})
    checkpoint = take(shop, "")
    pack = max(Store(shop).path.glob("objects/pack/*.pack"), key=os.path.getsize)
    pack.chmod(0o600)
    pack.write_bytes(pack.read_bytes()[:20_000] + bytes(100) + pack.read_bytes()[20_100:])
    put(shop, {"cart.py": "one", "new": "two"})
    before = everything(shop)
    with pytest.raises(Problem, match="damaged"):
        restore(shop, checkpoint.id)
    assert everything(shop) == before
