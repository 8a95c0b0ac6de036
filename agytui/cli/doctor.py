"""`agytui doctor`"""

import asyncio

import click

from agytui.cli.config import key_mistakes
from agytui.cli.output import json_option, print_json
from agytui.formats import plural
from agytui.supervisor.doctor.examination import examine
from agytui.supervisor.doctor.finding import MARKS

_COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command("doctor")
@click.option("--online", is_flag=True, help="Also ask agy whether each account is signed in, and try its proxy.")
@json_option
@click.pass_context
def command(ctx: click.Context, online: bool, as_json: bool) -> None:
    """Check the set-up, and say how to fix it. The exit code is 1 if a check fails.

    It contacts nothing without --online. The output holds no secrets, e-mail addresses or account names.
    """
    found = asyncio.run(examine(key_mistakes, online=online))
    failures, warnings = (sum(finding.status == status for finding in found) for status in ("fail", "warn"))
    if as_json:
        checks = [{"check": it.check, "status": it.status, "text": it.text, "fix": it.fix or None} for it in found]
        print_json({"ok": not failures, "online": online, "checks": checks})
    else:
        width = max(len(finding.check) for finding in found)
        for finding in found:
            mark = click.style(MARKS[finding.status], fg=_COLOURS.get(finding.status))
            click.echo(f"{mark} {finding.check:<{width}}  {finding.text}")
            if finding.fix:
                click.secho(f"{'':<{width + 4}}→ {finding.fix}", bold=finding.status != "note")
        rest = "" if online else " Sign-ins and proxies were not tried; --online does that."
        click.echo(f"\n{plural(failures, 'failure')}, {plural(warnings, 'warning')}.{rest}")
    ctx.exit(bool(failures))
