from html.parser import HTMLParser

import pytest
from hypothesis import given

from minitok import MinitokError, Tokenizer
from minitok.measure.recording import DEMO_SENTENCE
from minitok.show import playground, show_ids, show_tokens, show_trace, side_by_side
from minitok.show.labels import token_label
from minitok.show.markup import MOST_TOKENS_SHOWN
from tests.support import any_text

MARKUP = "<script>alert(\"x\")</script> <img src=x onerror='y'> &amp; $a$"
OUR_TAGS = {"div", "code", "small", "br", "table", "tr", "th", "td"}


class Page(HTMLParser):
    """What a browser would make of a picture."""

    def __init__(self, picture):
        super().__init__()
        self.tags, self.attributes, self.hovers, self.text = set(), set(), [], ""
        self.feed(picture._repr_mimebundle_()["text/html"])

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(dict(attributes))
        self.hovers += [value for name, value in attributes if name == "title"]

    def handle_data(self, data):
        self.text += data


def test_white_space_is_visible_and_half_letters_are_bytes():
    page = Page(show_tokens({(32, 197): 256}, "a ż\t\r\n"))
    assert page.text == "a ·\\xc5 \\xbc → ␍ ↵6 tokens"
    assert page.hovers == ["id 97", "id 256", "id 188", "id 9", "id 13", "id 10"]


@given(any_text)
def test_tokens_stay_apart_without_styles(small, text):
    text = text.replace("\n", "")
    labels = [token_label(small.token_bytes(i)) for i in small.encode(text)]
    assert Page(show_tokens(small, text)).text.split(" ")[:-2] == labels


@pytest.mark.parametrize(
    "draw",
    [
        show_tokens,
        show_trace,
        lambda tokenizer, text: playground(tokenizer, text)._still(),
        lambda tokenizer, text: side_by_side({text: tokenizer}, text),
        lambda tokenizer, text: show_ids(tokenizer, tokenizer.encode(text)),
    ],
)
def test_markup_stays_text_even_as_one_token(small, draw):
    page = Page(draw(small.with_tokens([MARKUP]), MARKUP))
    assert page.tags <= OUR_TAGS | {"style"}
    assert page.attributes <= {"class", "style", "title"}
    assert MARKUP.replace(" ", "·") in page.text


def test_a_long_text_is_cut_short_and_still_counted():
    page = Page(show_tokens({}, "a" * (MOST_TOKENS_SHOWN + 5)))
    assert len(page.hovers) == MOST_TOKENS_SHOWN
    assert page.text.endswith(f"and 5 more{MOST_TOKENS_SHOWN + 5:,} tokens")


def test_ids_show_special_tokens_and_an_unknown_id_is_named(small):
    assert str(show_ids(small, [97, 999])) == "a|<|endoftext|>  (2 tokens)"
    with pytest.raises(MinitokError, match="1000"):
        show_ids(small, [1000])


def test_a_baseline_out_of_reach_gets_a_note(no_data):
    rows = {"bytes": {}, "GPT-4": "cl100k_base", "GPT-2": "owner/not-here"}
    assert str(side_by_side(rows, "ab")).splitlines() == [
        "bytes (2 tokens): a|b",
        "GPT-4: out of reach on this machine",
        "GPT-2: out of reach on this machine",
    ]
    assert "cl100k_base (29 tokens)" in str(side_by_side(["cl100k_base"], DEMO_SENTENCE))


def test_a_mistyped_name_is_an_error_and_not_a_note():
    with pytest.raises(MinitokError, match="no tokenizer cl100"):
        side_by_side(["cl100"], "a")


def test_the_trace_shows_each_stage_and_where_pieces_came_from():
    bert = Tokenizer.train("kot kot a", 14, model="wordpiece")
    picture = show_trace(bert, "kot\tkota")
    assert str(picture).splitlines()[:3] == [
        "text: kot→kota",
        "1. normalizer: kot·kota",
        "2. pre-tokenizer (2 pieces): kot|kota",
    ]
    assert str(picture).splitlines()[4].endswith("|##a|[SEP]")
    hovers = Page(picture).hovers
    assert f"id {bert.vocab['##a']}, text[7:8] = 'a'" in hovers
    assert "id 2, not from the text" in hovers
