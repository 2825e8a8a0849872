"""What the package raises, besides KeyError, TypeError and ValueError."""


class Error(Exception):
    """A capture could not be read, or a command could not do its work."""


class Mismatch(AssertionError):
    """Results differ from the recorded ones. The message says where."""
