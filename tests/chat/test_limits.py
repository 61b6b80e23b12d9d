import json

import pytest

from minitok import MinitokError, Tokenizer
from minitok.chat import limits

BYTES = Tokenizer.from_merges({})
HELLO = [{"role": "user", "content": "Hej"}]
DOUBLING = "{%% set n = namespace(x=%s) %%}"
DOUBLING += "{%% for i in range(99) %%}{%% set n.x = %s %%}{%% endfor %%}{{ n.x }}"


@pytest.mark.parametrize(
    "template",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% macro f(n) %}{% if n %}{{ f(n-1) }}{{ f(n-1) }}{% endif %}{% endmacro %}{{ f(60) }}",
        '{{ "x" * 1000000000 }}',
        "{{ [1] * 1000000000 }}",
        "{{ 9 ** (9 ** 9) }}",
        '{{ "x" | center(1000000000) }}',
        '{{ "x".ljust(1000000000) }}',
        '{{ "%1000000000d" % 1 }}',
        '{{ "%*d" | format(1000000000, 1) }}',
        '{{ "{:1000000000}".format(1) }}',
        '{{ ("x" * 99999) | replace("x", "y" * 99999) }}',
        '{{ ("x" * 99999).join("y" * 99999) }}',
        '{{ range(99999) | join("x" * 99999) }}',
        '{{ ("\\n" * 99999) | indent(99999, blank=true) }}',
        '{% set x = "x" * 9999999 %}{% for i in range(99999) %}{{ x }}{% endfor %}',
        DOUBLING % ('"x"', "n.x ~ n.x"),
        DOUBLING % ('"x"', "n.x + n.x"),
        DOUBLING % ("[]", "[n.x, n.x]"),
        DOUBLING % ("3", "n.x * n.x"),
    ],
    ids=range(19),
)
def test_a_template_cannot_run_away(template, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEMPLATE_SECONDS", 0.1)
    with pytest.raises(MinitokError, match="limit"):
        BYTES.apply_chat_template(HELLO, chat_template=template, tokenize=False)


@pytest.mark.parametrize("name", ["chatml", "llama-3.1"])
def test_a_chat_as_openais_clients_send_it(name):
    def chat(content, nothing, arguments):
        call = {"type": "function", "function": {"name": "pogoda", "arguments": arguments}}
        said = {"role": "assistant", "content": nothing, "tool_calls": [call]}
        return BYTES.with_chat_template(name).apply_chat_template(
            [{"role": "user", "content": content}, said]
        )

    parts = [{"type": "text", "text": "Hej"}]
    assert chat(parts, None, json.dumps({"miasto": "Łódź"})) == chat("Hej", "", {"miasto": "Łódź"})
    with pytest.raises(MinitokError, match="image_url"):
        chat([{"type": "image_url", "image_url": {}}], "", {})
    with pytest.raises(MinitokError, match="not JSON"):
        chat("Hej", "", "{")
