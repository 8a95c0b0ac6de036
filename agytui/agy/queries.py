"""Questions for agy that cost no tokens and can open no browser."""

import re
import time
from contextlib import suppress

from agytui.agy import versions
from agytui.agy.fields import Json, child, parse_object, text
from agytui.agy.outcomes import Outcome, Refused, classify
from agytui.agy.process import Finished, Launch, run_quickly
from agytui.agy.quota import Bucket, usage_buckets
from agytui.agy.session import Choice
from agytui.agy.settings import setting
from agytui.errors import Problem

TOKENS_APART = "Using file-based token storage"
"""In the log of a run that keeps its sign-in in its own folder."""
_WHO = re.compile(
    r"applyAuthResult: email=([^\s,]+), authMethod=(\w+)|authenticated successfully as (\S+?)\.?$", re.MULTILINE
)


class BecamePrompt(Problem):
    """agy sent a quota request to the model."""


async def list_models(launch: Launch) -> tuple[Choice, ...]:
    """Also the safe test of a sign-in: it fails at once, where print mode would open a browser. Raises `Refused`."""
    done = await run_quickly(launch, "models")
    if models := tuple(Choice(*line.split("\t")[:2]) for line in done.stdout.splitlines() if "\t" in line):
        return models
    raise Refused(_failure(done))


async def keeps_tokens_apart(launch: Launch) -> bool:
    """Whether agy, started this way, says that it keeps the sign-in in its folder instead of the shared keyring."""
    done = await run_quickly(launch, "models")
    return done.code != 2 and TOKENS_APART in done.log


def signed_in_as(log: str) -> tuple[str, str]:
    """The e-mail address and the method of sign-in that a log names last, or nothing."""
    found = _WHO.findall(log)
    email = next((first or second for first, _, second in reversed(found)), "")
    return email, next((method for _, method, _ in reversed(found) if method), "")


async def ask_quota(launch: Launch) -> tuple[Bucket, ...]:
    await list_models(launch)
    done = await run_quickly(launch, "usage", "--json") if launch.version >= versions.USAGE_SUBCOMMAND else None
    if done is None or (done.code == 2 and "unexpected argument" in done.stderr):
        if launch.version < versions.FREE_SLASH_COMMANDS:
            raise Problem("This agy would send /usage to the model as a paid prompt. Run `agy update`.")
        if setting(launch.gemini_dir, "disableSlashCommands"):
            raise Problem("With disableSlashCommands set, this agy would send /usage to the model. Run `agy update`.")
        done = await run_quickly(launch, "-p", "/usage", "--output-format", "json")
    reply: Json = {}
    with suppress(Problem):
        reply = parse_object(done.stdout, "the reply")
    if reply.get("num_turns") or reply.get("conversation_id"):
        raise BecamePrompt("agy treated the quota request as a prompt")
    if reply.get("status") != "SUCCESS" or child(reply, "command").get("name") != "usage":
        raise Refused(_failure(done, text(reply, "error")))
    if not (buckets := usage_buckets(reply["command"], time.time())):
        raise Problem("agy reported no quota buckets, or in an unknown format that needs a newer agytui.")
    return buckets


def _failure(done: Finished, error: str = "") -> Outcome:
    said = error or (done.stderr + done.stdout).replace("Fetching available models...", "")
    return classify(said, done.log, "silence" if done.code is None else "error")
