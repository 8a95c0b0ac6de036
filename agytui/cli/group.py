"""Finds the subcommand's module. With no subcommand, the arguments are the dashboard's."""

import importlib
import os

import click

from agytui.errors import Problem
from agytui.text import clean

COMMANDS = (
    "dashboard",
    "status",
    "report",
    "show",
    "export",
    "plan",
    "run",
    "handoff",
    "checkpoint",
    "account",
    "connect",
    "disconnect",
    "config",
    "doctor",
    "statusline",
    "hook",
)
_OWN_OPTIONS = ("--help", "-h", "--version")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"agytui.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else "-"
        if first not in (*COMMANDS, *_OWN_OPTIONS) and (first.startswith("-") or os.path.isdir(first)):
            args = ["dashboard", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(clean(str(problem))) from problem


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="agytui", message="%(version)s")
def agytui() -> None:
    """Quota, the live turn and the true context gauge for Google's Antigravity CLI.

    \b
    agytui [DIR]     open the dashboard
    agytui --demo    try it on a scripted conversation
    """
