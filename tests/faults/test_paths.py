"""Folders as people name them."""

import json
import subprocess
from urllib.parse import quote

import pytest

from agytui.agy.hook_file import hooks_path
from agytui.continuity.checkpoints.saving import listed
from agytui.conversations.reader import Reader
from agytui.paths import data_dir
from tests.faults.truth import assert_exact_totals
from tests.history.writing import Writer
from tests.rig.agy import driving, stored

ODD = 'it\'s  a "商店"\u3000#1 100% $x [a]?'


@pytest.mark.parametrize("name", ["two  spaces", "end ", "商\u3000店", "no\u00a0break", ODD])
def test_a_watched_workspace_keeps_its_exact_name(home, name):
    with Writer(home.root / "chat.db", workspace=quote(str(home.path / name))) as writer:
        writer.turn("Go.")
    assert Reader(str(writer.path)).read().workspace == str(home.path / name)


@pytest.fixture
def odd_home(home, monkeypatch):
    """Reached through a link. Google's engine cannot write its files under a name with `#`, `%` or `?`."""
    (home.path / "real").mkdir()
    (link := home.path / ODD.translate(dict.fromkeys(b"#%?"))).symlink_to("real")
    monkeypatch.setenv("HOME", str(link))
    home.__init__(link)


async def test_an_odd_home_and_workspace_work_from_connect_to_restore(odd_home, home, agy, monkeypatch):
    agy.workspace = agy.workspace.rename(home.path / ODD)
    monkeypatch.chdir(agy.workspace)
    assert home.run("connect", "--yes").exit_code == 0
    work = agy.add("work")
    agy.script({"edit": "cart.py", "old": "450", "new": "480"}, "Raised.")
    async with driving(agy) as (driver, _):
        assert str(await driver.submit("Raise tea")) == "Done."
        assert "cache is cold" in await driver.switch(work)
        conversation = stored(driver)
    assert agy.workspace.samefile(conversation.workspace) and assert_exact_totals(home)["calls"] == 2
    assert "TEA = 480" in home.run("handoff", conversation.id).stdout

    payload = json.dumps({"conversationId": conversation.id, "conversation_id": conversation.id})
    line = json.loads(home.settings.read_bytes())["statusLine"]["command"]
    hook = json.loads(hooks_path(home.gemini).read_bytes())["agytui"]["PreInvocation"][0]["command"]
    said = [subprocess.check_output(command, shell=True, input=payload, text=True) for command in (line, hook)]
    assert said[0].startswith("context ") and (data_dir() / "hook" / f"{conversation.id}.json").exists()
    assert home.run("checkpoint", "restore", listed(agy.workspace)[-1].id, "--yes").exit_code == 0
    assert "TEA = 450" in (agy.workspace / "cart.py").read_text()
