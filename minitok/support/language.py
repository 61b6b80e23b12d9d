"""Choosing the language that minitok speaks."""

import os

from minitok.errors import MinitokError
from minitok.support.messages import LANGUAGES, current_language


def set_language(language: str) -> None:
    """Speak "en" or "pl" from now on, here and in the processes that this one starts."""
    if language.lower() not in LANGUAGES:
        raise MinitokError("There is no language {name!r}. Choose en or pl.", name=language)
    os.environ["MINITOK_LANGUAGE"] = language.lower()


def require_known_language() -> None:
    if (name := current_language()) not in LANGUAGES:
        raise MinitokError("There is no MINITOK_LANGUAGE {name!r}. Choose en or pl.", name=name)
