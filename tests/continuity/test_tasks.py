from pathlib import Path

import pytest

from agytui.continuity.classifier import task_weights
from agytui.continuity.classifier.tasks import classify, is_command, named_files
from agytui.continuity.planning.advice import split, text_tokens, unsplit
from tests.benchmarks.planning import WRITTEN_PROMPTS, labelled
from tests.continuity.fit_tasks import TRAINING, fit


def test_plain_prompts_of_each_class():
    prompts = labelled(Path(__file__).with_name("prompts.tsv"))
    assert [(task, prompt) for task, prompt in prompts if classify(prompt).task != task] == []


def test_it_names_the_words_that_decided():
    assert classify("Why is the total wrong?").why == "“why”"
    assert classify("Plan how we move to Postgres").name == "planning"
    assert classify('File "a.py", line 3\nKeyError: 1').why == "a pasted error"
    assert classify("幫我排查這個錯誤").task == "debug"


def test_a_reason_is_in_the_words_of_the_prompt():
    assert classify("the preview flickers").why == "“flickers”"
    assert classify("change `a` in cart.py to 5").why == "“change … in … to”"


@pytest.mark.parametrize(
    ("task", "prompt"),
    [
        ("edit", "why did you name it that?"),
        ("edit", "don't show the decimals"),
        ("edit", "commit the whole project"),
        ("file", "explain the architecture of the whole project"),
        ("file", "上个问题已经解决了，现在写一个导出函数"),
        ("debug", 'web-1 |   File "/srv/a.py", line 3, in run'),
    ],
)
def test_a_word_of_another_class_does_not_mislead(task, prompt):
    assert classify(prompt).task == task


@pytest.mark.parametrize("prompt", ["", " \n", "?!", "🙂", "please", "1234", "привет", "```", "请", "a" * 9000])
def test_a_prompt_with_no_known_words_is_no_reason_for_a_deep_model(prompt):
    classed = classify(prompt)
    assert classed.task in ("edit", "file") or not classed.why


def test_no_scored_prompt_is_trained_on():
    trained, scored = ({prompt.lower() for _, prompt in labelled(path)} for path in (TRAINING, WRITTEN_PROMPTS))
    assert not trained & scored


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
    shipped, refitted = task_weights.fitted(), fit()
    assert all(refitted.get(term, [0] * 4) == pytest.approx(weights, abs=0.11) for term, weights in shipped.items())
