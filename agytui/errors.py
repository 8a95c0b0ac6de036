"""The one kind of error that is meant for the person."""

from collections.abc import Iterator
from contextlib import contextmanager


class Problem(Exception):
    """A failure whose message names the cause and, where there is one, the fix. Shown without a traceback."""


@contextmanager
def system_errors_named() -> Iterator[None]:
    """A full disk or a folder that has gone is the person's to mend, wherever it shows."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Problem(": ".join(map(str, filter(None, (error.filename, error.strerror or error))))) from error
