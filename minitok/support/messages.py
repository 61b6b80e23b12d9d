"""All that a learner reads, in English or in Polish, by way of gettext.

The English stands in the code. The Polish is in `locale/pl/`, in one `.po` file for each topic.
"""

import gettext
import io
import numbers
import os
import string
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "pl")
CATALOGUES = Path(__file__).parent / "locale"
_POLISH_SEPARATORS = str.maketrans(",.", "\xa0,")


def current_language() -> str:
    return (os.environ.get("MINITOK_LANGUAGE") or "en").lower()


def translate(message: str, /, **values: object) -> str:
    """The message in the current language, with any `values` filled in as by `str.format`.

    >>> translate("{count:,} tokens", count=25769)
    '25,769 tokens'
    """
    translated = _catalogue(current_language()).gettext(message) if message else ""
    return _Formatter().format(translated, **values) if values else translated


def translate_count(one: str, many: str, count: int, /, **values: object) -> str:
    """Like `translate`, for a message whose grammar depends on `{count}`."""
    translated = _catalogue(current_language()).ngettext(one, many, count)
    return _Formatter().format(translated, count=count, **values)


def translatable(message: str) -> str:
    """Mark a constant for the catalogue. Call `translate` on it when it is shown."""
    return message


def format_number(value: float, spec: str = ",") -> str:
    """`format(value, spec)`, but in Polish 25,769.5 is written with a space and a comma."""
    text = format(value, spec)
    return text.translate(_POLISH_SEPARATORS) if current_language() == "pl" else text


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        is_number = isinstance(value, numbers.Real)
        return format_number(value, format_spec) if is_number else format(value, format_spec)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    """Compiled when first needed, so that no binary `.mo` file can fall behind its source."""
    catalogue = gettext.NullTranslations()
    for path in sorted((CATALOGUES / language).glob("*.po")):
        try:
            from babel.messages import mofile, pofile
        except ImportError:  # `minitok doctor` must be able to say so
            break

        compiled = io.BytesIO()
        with path.open("rb") as file:
            mofile.write_mo(compiled, pofile.read_po(file, locale=language))
        catalogue.add_fallback(gettext.GNUTranslations(io.BytesIO(compiled.getvalue())))
    return catalogue
