"""Messages as OpenAI's clients send them, brought into the shape that a template expects.

Such a client sends a tool's arguments as JSON text, and content as a list of parts. Most templates
want an object and a string. One that shows that it takes the other form gets that as it is.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

from minitok.errors import MinitokError
from minitok.support.files import parse_json

_READS_PARTS = re.compile(r"""\.text\b|['"]text['"]""")
_READS_OBJECTS = re.compile(r"""content['"\]]* +is +(not +)?mapping|content['"\]]* *\| *tojson""")
_READS_NONE = re.compile(r"""content['"\]]* +is +(not +)?none""")
_JOINS_ARGUMENTS = re.compile(r"""arguments['"\]]* *[+~]""")


def fitted(message: Mapping[str, Any], template: str) -> dict[str, Any]:
    if "role" not in message and "role" in template:
        raise MinitokError(
            "A message is such as {example}, and this one has no role.",
            example={"role": "user", "content": "…"},
        )
    new = dict(message)
    if message.keys() == {"role"}:
        raise MinitokError("A message of the role {role!r} has no content.", role=message["role"])
    if "content" in message:
        new["content"] = _content(message["content"], template)
    if calls := message.get("tool_calls"):
        if not isinstance(calls, list | tuple) or not all(isinstance(c, Mapping) for c in calls):
            raise MinitokError('tool_calls must be a list, such as [{"name": …, "arguments": …}].')
        new["tool_calls"] = [_call(call, template) for call in calls]
    return new


def _content(content: Any, template: str) -> Any:
    if content is None and not _READS_NONE.search(template):
        return ""
    if (
        isinstance(content, list)
        and content
        and all(isinstance(p, Mapping) and "type" in p for p in content)
    ):
        if _READS_PARTS.search(template):
            return content
        if others := [part["type"] for part in content if not isinstance(part.get("text"), str)]:
            raise MinitokError(
                "This template takes only text, and a part is {kind!r}.", kind=others[0]
            )
        return "".join(part["text"] for part in content)
    is_data = isinstance(content, Mapping) or (
        isinstance(content, list) and not _READS_PARTS.search(template)
    )
    if is_data and not _READS_OBJECTS.search(template):
        return json.dumps(content, ensure_ascii=False, default=str)
    return content


def _call(call: Mapping[str, Any], template: str) -> dict[str, Any]:
    if isinstance(call.get("function"), Mapping):
        return {**call, "function": _call(call["function"], template)}
    if "arguments" in template and not {"name", "arguments"} <= call.keys():
        raise MinitokError(
            "A tool call needs the keys name and arguments, and this has {keys}.", keys=list(call)
        )
    arguments = call.get("arguments")
    if isinstance(arguments, str) and not _JOINS_ARGUMENTS.search(template):
        return {**call, "arguments": parse_json(arguments or "{}", "arguments")}
    return dict(call)
