"""The one error that users see."""


class HarnessError(Exception):
    """The work could not be done. The message is one line: the cause, then the remedy."""
