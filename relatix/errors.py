"""The failures that every front shows as a message, without a traceback."""


class RelatixError(Exception):
    """A failure whose message names the cause and the remedy."""


class UsageError(RelatixError):
    """An argument is missing, malformed or past a limit."""
