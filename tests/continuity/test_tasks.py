from pathlib import Path

import pytest

from agytui.continuity import task_terms
from agytui.continuity.advice import split, text_tokens, unsplit
from agytui.continuity.tasks import classify, is_command, named_files
from tests.benchmarks.planning import labelled
from tests.continuity.fit_tasks import fit


def test_plain_prompts_of_each_class():
    prompts = labelled(Path(__file__).with_name("prompts.tsv"))
    assert [(task, prompt) for task, prompt in prompts if classify(prompt).task != task] == []


def test_it_names_the_words_that_decided():
    assert classify("Why is the total wrong?").why == "“why”"
    assert classify("Plan how we move to Postgres").name == "planning"
    assert classify('File "a.py", line 3\nKeyError: 1').why == "a pasted error"
    assert classify("幫我排查這個錯誤").task == "debug"


@pytest.mark.parametrize(
    "prompt", ["yes", "OK, go ahead.", "继续", "好的，开始吧", "Continue where you stopped. Check."]
)
def test_going_on_keeps_the_class_and_is_no_cue(prompt):
    assert classify(prompt, "architecture") == ("architecture", "")


def test_a_request_is_found_at_either_end_of_a_long_paste():
    paste = "lorem ipsum dolor\n" * 100_000
    assert classify(f"why does this crash?\n{paste}").task == classify(f"{paste}为什么会崩溃").task == "debug"


def test_files_and_commands():
    named = named_files('Compare @"my notes/a.md", @src/b and 修改cart.py里的 lib/util.ts. Call os.getcwd().')
    assert named == ["my notes/a.md", "src/b", "cart.py", "lib/util.ts"]
    assert is_command("/compact")
    assert not is_command("/etc/hosts is wrong")


def test_a_split_keeps_every_word():
    prompt = "Do these:\n1. Add the table\n2. Add the routes"
    assert split(prompt).startswith(prompt)
    assert "only the first step (Add the table)" in split(prompt)
    assert unsplit(split(prompt)) == prompt == unsplit(prompt)


def test_chinese_takes_more_tokens_a_character():
    assert (text_tokens("a" * 400), text_tokens("字" * 400)) == (100, 400)


def test_the_shipped_weights_are_those_that_the_training_prompts_give():
    shipped, refitted = task_terms.fitted(), fit()
    assert all(refitted.get(term, [0] * 4) == pytest.approx(weights, abs=0.11) for term, weights in shipped.items())
