"""Finds the subcommand's module. With no subcommand, the arguments are the dashboard's."""

import importlib
import os
from typing import TYPE_CHECKING

import click

from agytui.errors import Problem, system_errors_named
from agytui.text import clean

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# A summary, then examples. They are here so that help and completion load no command's module.
COMMANDS = {
    "dashboard": ("Open the dashboard, as plain `agytui` does", "~/src/shop", "--demo"),
    "status": ("Accounts and quota, from stored readings", "--line", "--json"),
    "report": ("Usage over your history", "--since 7d --by model", "--audit"),
    "show": ("One conversation: context, compactions and trips", "3f2a", "3f2a --json"),
    "export": ("A conversation as Markdown", "3f2a"),
    "plan": ("The model and likely cost of a prompt; sends nothing", '"Fix the failing cart test"'),
    "run": ("One supervised turn without the screen", '"Update the changelog" --dir ~/src/shop'),
    "handoff": ("A brief with which a fresh conversation can go on", "3f2a"),
    "checkpoint": ("Save, compare and restore the workspace", "list"),
    "account": ("Add, switch and set up accounts", "add work", "list"),
    "connect": ("Add agytui's status line and hook to agy", "--yes"),
    "disconnect": ("Take them out again", "--yes"),
    "config": ("Show, check and change settings", "set display.theme light", "set keys.quit Q", "reference"),
    "doctor": ("Check the set-up, and say how to fix it", "--json", "--online"),
    "completion": ("Print the script for tab completion", "fish > ~/.config/fish/completions/agytui.fish"),
    "statusline": ("What agy calls for its status line",),
    "hook": ("What agy calls around each step",),
}
_OWN_OPTIONS = ("--help", "-h", "--version")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"agytui.cli.{cmd_name}").command
        if (examples := COMMANDS[cmd_name][1:]) and not command.epilog:
            command.epilog = "\n".join(("\b", "Examples:", *(f"  agytui {cmd_name} {words}" for words in examples)))
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, about[0]) for name, about in COMMANDS.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        found = [CompletionItem(name, help=about[0]) for name, about in COMMANDS.items() if name.startswith(incomplete)]
        return found or click.Command.shell_complete(self, ctx, incomplete) or [CompletionItem(incomplete, type="dir")]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else "-"
        if first not in (*COMMANDS, *_OWN_OPTIONS) and not ctx.resilient_parsing:
            if first.startswith("-") or os.path.isdir(first):
                args = ["dashboard", *args]
            else:
                import difflib

                advice = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(first, COMMANDS, 1))
                ctx.fail(clean(f"{first} is neither a command nor a folder.{advice}"))
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        if os.environ.get("NO_COLOR"):
            ctx.color = False
        try:
            with system_errors_named():
                return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(clean(str(problem))) from problem


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="agytui", message="%(version)s")
def agytui() -> None:
    """Quota, the live turn and the true context gauge for Google's Antigravity CLI.

    \b
    Examples:
      agytui [DIR]              open the dashboard
      agytui --demo             try it on a scripted conversation
      agytui report --by day    see where the tokens went
      agytui doctor             find out why something does not work
    """
