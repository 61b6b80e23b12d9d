"""Markdown in which participants' names and tokens stay text."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from minitok.support.progress import printable

# The last three would start a link or an emoji on GitHub.
_MARKUP = re.compile(r"[\\`*_\[\]<>#!|~&$@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def escaped(text: str) -> str:
    r"""For use inside a line or a table's cell.

    >>> print(escaped("a|b [c](d)"))
    a\|b \[c\](d)
    """
    return _MARKUP.sub(r"\\\g<0>", printable(text).replace("\n", " "))


def with_code(text: str) -> str:
    r"""Like `escaped`, but what stands between backticks is shown as code.

    >>> print(with_code("Run `a_b <c>`, not d_e."))
    Run `a_b <c>`, not d\_e.
    """
    parts = text.split("`")
    if len(parts) % 2 == 0 or "" in parts[1:-1]:  # a name has brought backticks of its own
        return escaped(text)
    return "`".join(printable(part) if n % 2 else escaped(part) for n, part in enumerate(parts))


def link(text: str, path: str) -> str:
    return f"[{escaped(text)}](./{quote(path, errors='replace')})"


def table(rows: Sequence[Mapping[str, str]], labels: int = 1) -> str:
    """The cells are Markdown already. The first `labels` columns are names, the rest numbers."""
    if not rows:
        return ""
    keys = list(rows[0])
    rule = ["---" if index < labels else "---:" for index in range(len(keys))]
    lines = [keys, rule, *([row.get(key, "") for key in keys] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def page(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
