import os
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from agytui.continuity.checkpoints import tidying
from agytui.continuity.checkpoints.restoring import UNDO
from agytui.continuity.checkpoints.saving import listed, take
from agytui.continuity.checkpoints.store import Store
from agytui.errors import Problem
from tests.checkpoints.trees import all_stored, configure, everything, git, go, put, saved_names

MARKER = "m4rker-in-a-secret-file"


def test_the_persons_repository_variables_and_configuration_play_no_part(shop, home, monkeypatch):
    raw = b"one\r\ntwo\n$Id$\n"
    put(shop, {"crlf.txt": raw, ".gitattributes": "* text=auto eol=crlf ident filter=spy diff=spy\n"})
    git(shop, "init")
    git(shop, "add", ".")
    spy = f"touch {home.path}/ran"
    settings = f'[filter "spy"]\nclean = {spy}\nsmudge = {spy}\n[core]\nautocrlf = true\nfsmonitor = {spy}\n'
    put(home.path, {".gitconfig": f"{settings}[commit]\ngpgSign = true\n[extensions]\nobjectFormat = sha256\n"})
    with open(shop / ".git" / "config", "a") as file:
        file.write(settings)
    before = everything(shop)
    for name, value in {"DIR": ".git", "INDEX_FILE": ".git/index", "OBJECT_DIRECTORY": ".git/objects"}.items():
        monkeypatch.setenv(f"GIT_{name}", str(shop / value))
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", "broken")

    checkpoint = take(shop, "test")
    (shop / "crlf.txt").write_bytes(b"other")
    go(shop, checkpoint.id)
    assert everything(shop) == before
    assert not (home.path / "ran").exists()


def test_what_the_persons_git_ignores_is_left_out_and_what_it_tracks_is_not(shop, home):
    rules = {".gitignore": "*.log\nbuild/\n", ".config/git/ignore": "*.swp\n"}
    put(shop, {".gitignore": rules[".gitignore"], "a.log": "", "build/x": "", "build/kept": "", "x.swp": "", "own": ""})
    put(home.path, {".config/git/ignore": rules[".config/git/ignore"]})
    git(shop, "init")
    git(shop, "add", "-f", "build/kept")
    put(shop, {".git/info/exclude": "own\n", "docs/b.log": ""})
    assert saved_names(shop, take(shop, "")) == {".gitignore", "cart.py", "docs/guide.md", "build/kept"}
    assert saved_names(shop / "docs", take(shop / "docs", "")) == {"guide.md"}
    put(shop, {"build/deep/er/y": ""})
    assert saved_names(shop / "build/deep", take(shop / "build/deep", "")) == {"er/y"}


def test_a_home_repository_that_ignores_everything_does_not_empty_the_checkpoint(shop, home):
    git(home.path, "init")
    put(home.path, {".gitignore": "*\n"})
    put(shop, {"node_modules/x/index.js": ""})
    assert saved_names(shop, take(shop, "")) == {"cart.py", "docs/guide.md"}


def test_a_nested_repositorys_files_are_saved_under_its_own_rules(shop):
    put(shop, {"lib/code.c": "int x;", "lib/code.o": "", "lib/.gitignore": "*.o\n", "broken/.git": "gitdir: gone"})
    put(shop, {"broken/file": ""})
    git(shop, "init")
    git(shop / "lib", "init")
    expected = {"cart.py", "docs/guide.md", "lib/code.c", "lib/.gitignore", "broken/file"}
    assert saved_names(shop, take(shop, "")) == expected


def test_secrets_are_listed_and_never_stored(shop, monkeypatch):
    names = [".env", "api/.ENV.local", "prod.env", "id_rsa", "tls.pem", "secrets.yaml", ".envrc"]
    put(shop, dict.fromkeys([*names, ".ssh/config"], f"KEY={MARKER}"))
    put(shop, {"deploy": f"-----BEGIN OPENSSH PRIVATE KEY-----\n{MARKER}", ".env.example": "KEY=", "secrets.py": ""})
    monkeypatch.setenv("AGYTUI_DATA_DIR", str(shop / "data"))
    for _ in range(2):
        checkpoint = take(shop, f"before: set API_KEY={MARKER}")
        assert saved_names(shop, checkpoint) == {"cart.py", "docs/guide.md", ".env.example", "secrets.py"}
        assert set(Store(shop).notes(checkpoint.tree).skipped) == set(
            map(os.fsencode, [*names, ".ssh", "deploy", "data"])
        )
    assert MARKER.encode() not in all_stored(shop)


def test_a_change_that_keeps_the_size_and_the_time_is_seen(shop):
    path = shop / "cart.py"
    os.utime(path, (1000, 1000))
    trees = set()
    for number in range(5):
        path.write_text(f"TEA = 45{number}\n")
        os.utime(path, (1000, 1000))
        trees.add(take(shop, "").tree)
    assert len(trees) == 5


def test_a_pipe_and_a_large_file_are_skipped_with_the_reason(shop):
    configure(max_file_mb=1)
    os.mkfifo(shop / "pipe")
    put(shop, {"video": bytes(1_000_001)})
    assert Store(shop).notes(take(shop, "").tree).skipped == {b"pipe": "not a file", b"video": "over 1 MB"}


@pytest.mark.parametrize(
    ("limits", "files", "said"),
    [
        ({"max_files": 10}, {f"d{n % 3}/{n}": "" for n in range(11)}, "over 10 files.*checkpoints.max_files"),
        ({"max_workspace_mb": 1}, {"a": bytes(600_000), "b/c": bytes(600_000)}, "over 1 MB"),
    ],
)
def test_a_large_workspace_is_declined_before_anything_is_stored(shop, limits, files, said):
    configure(**limits)
    put(shop, files)
    with pytest.raises(Problem, match=said):
        take(shop, "")
    assert listed(shop) == [] and all_stored(shop) == b""


def test_unsuitable_folders_are_declined(shop, home, monkeypatch):
    (shop / "link").symlink_to(home.path)
    for folder in (home.path, home.path.parent, shop / "link"):
        with pytest.raises(Problem, match="home folder"):
            take(folder, "")
    put(home.path, {".gemini/antigravity-cli/x": "", "my/.git/x": ""})
    for name in (".gemini", ".gemini/antigravity-cli", "my/.git"):
        with pytest.raises(Problem, match="own records"):
            take(home.path / name, "")
    with pytest.raises(Problem, match="not a folder"):
        take(shop / "gone", "")
    monkeypatch.setenv("PATH", str(shop))
    with pytest.raises(Problem, match="need git"):
        take(shop, "")


def test_threads_take_turns(shop):
    with ThreadPoolExecutor(4) as pool:
        taken = list(pool.map(lambda number: take(shop, f"#{number}"), range(8)))
    assert listed(shop) == sorted(taken, key=lambda each: -each.number)
    assert [each.number for each in listed(shop)] == list(range(8, 0, -1))


def test_old_checkpoints_and_abandoned_workspaces_go(shop, home, monkeypatch):
    other = home.path / "other"
    put(other, {"a": ""})
    take(other, "")
    taken = [take(shop, "") for _ in range(4)]
    later = time.time() + 31 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    next_to_newest = take(shop, "")
    later += 2 * 86400
    newest = take(shop, "")
    assert listed(shop) == [newest, next_to_newest, taken[3]]
    assert not Store(other).path.exists()


def test_the_cap_on_size_spares_the_newest_and_the_way_back(shop):
    configure(max_store_mb=1)
    noise, first = random.Random(1), take(shop, "")
    put(shop, {"work": noise.randbytes(1000)})
    before = everything(shop)
    go(shop, first.id)
    for _ in range(8):
        put(shop, {"data": noise.randbytes(300_000)})
        newest = take(shop, "")
    assert sum(pack.stat().st_size for pack in Store(shop).path.glob("objects/pack/*.pack")) <= 1_000_000
    assert listed(shop)[0] == newest and first not in listed(shop)
    go(shop, UNDO)
    (shop / "data").unlink()
    assert everything(shop) == before
    git(Store(shop).path, "fsck", "--strict")


def test_packs_are_merged_and_every_checkpoint_survives(shop, monkeypatch):
    monkeypatch.setattr(tidying, "_MOST_PACKS", 5)
    taken = []
    for number in range(6):
        put(shop, {"cart.py": str(number)})
        taken.append(take(shop, ""))
    assert len(list(Store(shop).path.glob("objects/pack/*.pack"))) <= 5
    go(shop, taken[1].id)
    assert (shop / "cart.py").read_text() == "1"


def test_stale_locks_and_lost_objects_do_not_stop_the_next_checkpoint(shop):
    take(shop, "")
    store = Store(shop)
    put(store.path, {"packed-refs.lock": "", "HEAD.lock": "", "refs/checkpoints/0.lock": ""})
    shutil.rmtree(store.path / "objects" / "pack")
    checkpoint, before = take(shop, ""), everything(shop)
    (shop / "cart.py").unlink()
    go(shop, checkpoint.id)
    assert everything(shop) == before and not list(store.path.rglob("*.lock"))
