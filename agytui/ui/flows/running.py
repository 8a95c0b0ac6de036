"""Runs the flow that an action names. Its module loads on first use."""

import asyncio
import importlib

from agytui.errors import Problem, system_errors_named
from agytui.text import clean
from agytui.ui.flows.desk import Desk, Dismissed


async def run_flow(desk: Desk, name: str, *arguments: object) -> None:
    """`name` is `module.function`, in this package."""
    module, function = name.split(".")
    loaded = await asyncio.to_thread(importlib.import_module, f"{__package__}.{module}")
    try:
        with system_errors_named():
            await getattr(loaded, function)(desk, *arguments)
    except Dismissed:
        pass
    except Problem as problem:
        desk.tell(clean(str(problem)), "warn", keep=name == "driving.send")
