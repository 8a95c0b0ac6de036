import pytest

from agytui.continuity.breakers import findings
from agytui.supervisor.view import view_of
from tests.continuity import agent_runs
from tests.continuity.chat import FAILS, Chat
from tests.rig.shared import needs_shared


@pytest.fixture
def chat(home):
    chat = Chat(home.root / "chat.db")
    yield chat
    chat.close()


def attempts(chat, outputs, **options):
    return [(chat.edit(), chat.run(output=output, **options))[1] for output in outputs]


@pytest.mark.parametrize(
    "failure",
    [
        'File "cart.py", line {n}, in total\nKeyError: 3\nRan 2 tests in 0.{n}s',
        "cart.py:{n}: AssertionError\n{rule} 1 failed in {n}.5s (0:00:{n:02}) {rule}",
        "src/a.ts({n},{n}): error TS2304: Cannot find name 'x'.",
        "error[E0308]: mismatched\n --> src/main.rs:{n}:5\n{n} |     let a: u8 = b;\nfinished in {n}m {n}s",
        "2027-01-{n:02}T10:{n:02}:07.{n}Z request_id={n} pid {n} <Cart at 0x7f{n}a> refused 127.0.0.1:40{n}",
        "run 1234{n:04}-0000-4000-8000-00000000{n:04} in /tmp/pytest-of-me/pytest-{n}/tmpab{n}cd_x at 17990369{n:02}",
        "\x1b[31m● adds ({n} ms)\x1b[0m\n> {n} | expect(a)\n  {n}:{n}  error  no-undef\nSeed: {n}\nimage f00d{n}beef",
    ],
)
def test_times_ids_and_line_numbers_make_no_difference(chat, failure):
    steps = attempts(chat, (failure.format(n=n, rule="=" * (40 - n)) for n in (7, 12, 28)))
    assert chat.trips() == [("repeated-failure", steps[2])]


@pytest.mark.parametrize(
    "failure", ["assert {n} == 5", "{n} failed, 2 passed in 1s", "got:{n} want:5", "KeyError: 'k{n}'", "FAIL: test_{n}"]
)
def test_a_changing_error_is_progress(chat, failure):
    attempts(chat, (failure.format(n=n) for n in (9, 8, 7, 6)))
    assert chat.trips() == []


def test_a_pass_another_error_or_a_prompt_starts_the_count_again(chat):
    for between in (lambda: chat.run(output="ok", code=0), lambda: chat.run(output="other"), chat.ask):
        chat.loop(2)
        between()
    chat.loop(2)
    assert chat.trips() == []


def test_a_loop_is_listed_once_with_all_that_it_cost(chat):
    steps = attempts(chat, [FAILS] * 7)
    (trip,) = findings(chat.conversation)
    assert (trip.first_step, trip.step, trip.last_step, trip.repeats) == (steps[0], steps[2], steps[6], 7)
    assert (trip.tokens, trip.evidence) == (12 * Chat.COST, "pytest failed in the same way 3 times, then 4 more")
    viewed = view_of(chat.conversation)
    assert viewed.remarks[steps[1]] == "same × 2"
    assert viewed.happenings[-1].text.endswith("12K tokens") and viewed.happenings[-1].hint == "{trip} reviews it"
    assert chat.trips(repeats=5) == [("repeated-failure", steps[4])]


def test_a_pipe_does_not_hide_a_failure_nor_the_shell_an_edit(chat):
    for number in range(3):
        chat.run(f"sed -i s/a/{number}/ cart.py", "", 0)
        last = chat.run("pytest 2>&1 | tail", code=0)
    assert chat.trips() == [("repeated-failure", last)]


def test_looking_into_a_failure_is_not_an_attempt(chat):
    for number in range(5):
        chat.run()
        chat.read(f"{number}.py")
    assert chat.trips() == []


def test_batch_work_is_progress(chat):
    for number in range(12):
        chat.edit(f"{number}.py", "same")
        chat.run("cd /shop && grep -rn 'old\\|older' . 2>&1", "", 1)
        chat.run("ruff check", "All checks passed!", 0)
    for _ in range(12):
        chat.edit()
    for number in range(12):
        chat.run("git pull", "Already up to date.", 0, Cwd=f"/shop/{number}")
    for _ in range(12):
        chat.read(content="")  # a result that agy did not store
    assert chat.trips() == []


@pytest.mark.parametrize(
    "wait",
    [
        lambda chat: chat.call("command_status", {"CommandId": "1"}, "RUNNING"),
        lambda chat: chat.call("manage_task", {"Action": "status"}, "running"),
        lambda chat: chat.run("sleep 30 && cat build.log", "building", 0),
        lambda chat: chat.run("curl -f localhost:3000", "refused", 7),
        lambda chat: chat.run("gh pr checks", "pending", 8),
        lambda chat: (chat.run("sleep 5", "", 0), chat.read("build.log")),
    ],
)
def test_waiting_on_a_job_is_progress(chat, wait):
    for _ in range(12):
        wait(chat)
    assert chat.trips() == []


@pytest.mark.parametrize("length", [2, 3, 8])
def test_a_cycle_trips_on_its_third_round(chat, length):
    steps = [chat.read(f"{number}.py") for _ in range(5) for number in range(length)]
    (trip,) = findings(chat.conversation)
    assert (trip.rule, trip.step, trip.repeats) == ("cycle", steps[3 * length - 1], 5)


def test_cycles_of_other_kinds(chat):
    failing = [chat.run() for _ in range(3)]
    chat.ask()
    passing = [chat.run(output=f"3 passed in 0.{number}s\n", code=0) for number in range(5)]
    chat.ask()
    undoing = [(chat.edit(new=new), chat.run("sleep 1; curl app", new, 0))[1] for new in "ababab"]
    assert chat.trips() == [("cycle", failing[2]), ("cycle", passing[4]), ("cycle", undoing[5])]


def test_the_same_calls_with_new_results_are_no_cycle(chat):
    for number in range(9):
        chat.read()
        chat.run("./next", f"page {number}", 0)
    assert chat.trips() == []


def test_thinking_counts_from_the_last_edit(chat):
    for number in range(4):
        chat.read(f"{number}.py", thinking=60_000)
        chat.edit()
    steps = [chat.read(f"{number}.py", thinking=60_000) for number in range(3)]
    assert chat.trips() == [("thinking", steps[1] - 1)]
    assert chat.trips(thinking_ceiling=0) == []


def test_budgets_trip_in_mid_turn_and_not_again_at_once(chat):
    first = [chat.edit() - 1 for _ in range(8)]
    chat.ask()
    second = [chat.edit() - 1 for _ in range(6)]
    assert chat.trips() == []
    assert chat.trips(turn_budget=4_000) == [("turn-budget", first[3]), ("turn-budget", second[3])]
    whole = chat.trips(conversation_budget=8 * Chat.COST)
    assert whole == [("conversation-budget", step) for step in (first[7], second[1], second[3], second[5])]


def test_show_lists_a_trip(chat, home):
    step = chat.loop()
    (trip,) = home.json("show", "chat")["findings"]
    assert (trip["rule"], trip["step"], trip["tokens"]) == ("repeated-failure", step, 4 * Chat.COST)
    assert "failed in the same way 3 times · 4K tokens" in home.run("show", "chat").output


@needs_shared
def test_the_public_runs_trip_as_the_manual_says():
    found = {run.id.partition("__")[2]: [trip.step + 1 for trip in findings(run)] for run in agent_runs.runs()}
    assert len(found) == 20
    tripped = {name: calls for name, calls in found.items() if calls}
    assert tripped == {"seaborn-3407": [16], "pylint-7228": [33, 88], "scikit-learn-13142": [14]}


@pytest.mark.parametrize("piece", [" ", "\n", "\n ", ";cat ", "1.", "(", "tmp-"])
def test_a_long_odd_command_and_output_are_still_recognised(chat, piece):
    steps = attempts(chat, [piece * 20_000] * 3, command=piece * 60_000 + "./check")
    assert chat.trips() == [("repeated-failure", steps[2])]
