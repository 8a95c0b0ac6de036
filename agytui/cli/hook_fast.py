"""The hook's way in. Whatever goes wrong, it prints nothing and exits 0, so that agy goes on."""

import os
import threading
from contextlib import suppress


def run() -> None:
    with suppress(Exception, KeyboardInterrupt):
        from agytui.agy import hook_call
        from agytui.agy.callback import read_input, write_output
        from agytui.continuity.hook import respond

        deadline = threading.Timer(hook_call.TIMEOUT_SECONDS - 5, os._exit, (0,))
        deadline.daemon = True
        deadline.start()
        try:
            respond(hook_call.parse_invocation(read_input("the hook's input")), write_output)
        finally:
            deadline.cancel()
