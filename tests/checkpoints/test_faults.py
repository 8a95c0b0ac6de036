"""Kill -9, a disk with no room and several processes at once."""

import os
import random
import resource
import signal
import subprocess
import sys
import time

from agytui.continuity.checkpoints.model import DRAFT_NAME
from agytui.continuity.checkpoints.restoring import FINISH, UNDO, last_restore
from agytui.continuity.checkpoints.saving import listed, take
from agytui.continuity.checkpoints.store import Store
from tests.checkpoints.trees import everything, git, go, put
from tests.faults.size import sized
from tests.rig.home import PROGRAM

BACK_AND_FORTH = """
import itertools, sys
from pathlib import Path
from agytui.continuity.checkpoints.saving import take
from agytui.continuity.checkpoints import restoring, tidying
tidying._MOST_PACKS = 2
print(flush=True)
for goal in itertools.cycle(sys.argv[2:]):
    restoring.restore(Path(sys.argv[1]), goal)
    take(Path(sys.argv[1]), "between")
"""


def two_states(shop):
    """Gives each one's checkpoint and contents."""
    put(shop, {f"d{number % 9}/{number}": f"old {number}" for number in range(300)} | {"swap/inner": "old"})
    old = take(shop, "").id, everything(shop)
    (shop / "swap/inner").unlink()
    (shop / "swap").rmdir()
    put(shop, {f"d{number % 9}/{number}": f"new {number}" for number in range(50, 350)} | {"swap": "new"})
    return dict([old, (take(shop, "").id, everything(shop))])


def test_a_kill_at_any_moment_leaves_things_whole(shop):
    noise, states, interrupted = random.Random(7), two_states(shop), 0
    for number in range(kills := sized(8, 60)):
        command = [sys.executable, "-c", BACK_AND_FORTH, shop, *states]
        with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as child:
            child.stdout.readline()
            time.sleep(noise.uniform(0, 0.4))  # the moment of the kill
            assert child.poll() is None
            (os.killpg if number % 2 else os.kill)(child.pid, signal.SIGKILL)  # with its git, or leaving that to run on
        for path, entry in everything(shop).items():
            assert (
                path.endswith(DRAFT_NAME.decode())
                or entry[1] is None
                or any(entry == s.get(path) for s in states.values())
            )
        if (last := last_restore(shop)) and not last.done:
            interrupted += 1
            way, aim = noise.choice([FINISH, UNDO]), last.plan.title.split()[-1]
            go(shop, way)
            assert (everything(shop) == states[aim]) == (way == FINISH)
        assert everything(shop) in states.values()
        assert take(shop, "after the kill") == listed(shop)[0]
    git(Store(shop).path, "fsck", "--strict")
    print(f"{kills} kills while saving and restoring, of which {interrupted} interrupted a restore")


def test_processes_that_save_and_restore_at_once_take_turns(shop):
    states = two_states(shop)
    commands = [*(("restore", each, "--yes") for each in states), ("save",), ("save",)]
    children = [
        subprocess.Popen([PROGRAM, "checkpoint", *words], cwd=shop, stdout=subprocess.DEVNULL) for words in commands
    ]
    assert [child.wait() for child in children] == [0] * len(commands)
    assert everything(shop) in states.values()
    assert len({checkpoint.tree for checkpoint in listed(shop)}) == 2


def test_with_no_room_to_save_first_a_restore_changes_nothing(shop):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    checkpoint = take(shop, "")
    put(shop, {"work": random.Random(1).randbytes(300_000)})
    before = everything(shop)
    for words in (["save"], ["restore", checkpoint.id, "--yes"]):
        done = subprocess.run([PROGRAM, "checkpoint", *words], cwd=shop, capture_output=True, preexec_fn=no_room)
        assert done.returncode == 1 and done.stderr.startswith(b"Error: ")
    assert everything(shop) == before and listed(shop) == [checkpoint]
    go(shop, checkpoint.id)
    assert not (shop / "work").exists()
