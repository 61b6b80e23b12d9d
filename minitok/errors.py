"""What minitok raises and warns about. Each message names the cause and, if it can, the remedy.

A message is a constant with places for its values, so that it can be looked up in Polish:

>>> print(MinitokError("There is no file {path}.", path="kot.txt"))
There is no file kot.txt.
"""

import warnings

from minitok.support.messages import translate


class MinitokError(ValueError):
    """A mistake in the input. The command line prints the message without a traceback."""

    def __init__(self, message: object, /, **values: object) -> None:
        super().__init__(translate(message, **values) if isinstance(message, str) else message)


class UnavailableError(MinitokError):
    """A file is in neither the mirror nor the cache, and the network did not deliver it."""


class MinitokWarning(UserWarning):
    """The work went on, but the result is not quite what was asked for."""


def warn(message: str, /, **values: object) -> None:
    warnings.warn(translate(message, **values), MinitokWarning, stacklevel=3)
