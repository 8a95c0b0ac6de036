"""Picks the command. The engine takes a second to import, so only the commands that run it do so."""

import signal
import sys
from collections.abc import Sequence

from agytui.demo.standin import failures, reports, signin
from agytui.demo.standin.catalog import Model, find_model, models
from agytui.demo.standin.flags import Exit
from agytui.demo.standin.launch import Launch


def main(argv: Sequence[str]) -> int:
    try:
        return _run(Launch(argv))
    except Exit as stop:
        print(stop, file=sys.stderr)
        return stop.code
    except KeyboardInterrupt:
        return 1


def _run(launch: Launch) -> int:
    flags = launch.flags
    if "version" in flags:
        print(launch.version)
        return 0
    launch.log(f"Stand-in for agy {launch.version}")
    if launch.file_mode:
        launch.log("Using file-based token storage because AGY_CLI_FORCE_FILE_TOKEN_STORAGE is set")
    slash_commands = "disable-slash-commands" not in flags and not launch.settings.get("disableSlashCommands")
    if flags.subcommand == "usage" or (flags["p"] in ("/usage", "/quota") and slash_commands):
        reports.show_usage(launch)
    elif flags.subcommand == "models":
        reports.show_models(launch)
    elif "login" in flags:
        print(signin.INVITATION, flush=True)
        signin.redeem(launch, sys.stdin.readline())
    elif flags.subcommand == "acp":
        from agytui.demo.standin import acp

        acp.serve(launch)
    elif "p" in flags or "input-format" in flags:
        return _print_mode(launch, slash_commands)
    else:
        from agytui.demo.standin import terminal

        terminal.converse(launch, _chosen_model(launch))
    return 0


def _print_mode(launch: Launch, slash_commands: bool) -> int:
    if launch.flags["input-format"] == "stream-json" and launch.flags["output-format"] != "stream-json":
        raise Exit(2, "Error: --input-format stream-json requires --output-format stream-json")
    if not (identity := signin.authenticate(launch)):
        raise reports.give_up(launch, "authentication failed or timed out", f"Error: {failures.SIGN_IN_BANNER}")
    if error := failures.AT_START.get(launch.control.failure):
        raise reports.give_up(launch, error)
    model = _chosen_model(launch)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        from agytui.demo.standin import print_mode

        return print_mode.run(launch, identity, model, slash_commands)
    except KeyboardInterrupt:
        raise reports.give_up(launch, "context canceled") from None


def _chosen_model(launch: Launch) -> Model | None:
    control, name, effort = launch.control, launch.flags["model"], launch.flags["effort"]
    if not (name or effort):
        return find_model(control, str(launch.settings.get("model")))
    if model := find_model(control, name or models(control)[0].base, effort):
        return model
    raise reports.give_up(
        launch,
        f'invalid model selection (--model "{name}" --effort "{effort}"): model {name} is not recognized as a known '
        "model or custom model in settings\nAvailable models:" + "".join(f"\n  {m.label}" for m in models(control)),
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
