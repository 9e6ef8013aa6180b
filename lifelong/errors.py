"""The error that users are meant to read."""


class LifelongError(Exception):
    """A refusal or failure whose message is one line that names the cause."""
