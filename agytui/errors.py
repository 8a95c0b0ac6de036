"""The one kind of error that is meant for the person."""


class Problem(Exception):
    """A failure whose message names the cause and, where there is one, the fix. Shown without a traceback."""
