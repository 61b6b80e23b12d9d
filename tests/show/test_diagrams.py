import pytest

from minitok import MinitokError, Tokenizer, train
from minitok.show import merge_tree, plot_tokens


def written(plot):
    return [text.get_text() for text in plot.axes[0].texts]


def test_the_tree_holds_every_merge_in_its_place():
    plot = merge_tree(train("aaabdaaabac", 259), "aaabd")
    assert written(plot)[:-1] == ["a", "a", "aa", "#1", "a", "b", "ab", "#2", "aaab", "#3", "d"]
    place = {text.get_text(): text.get_position() for text in plot.axes[0].texts}
    assert place["aa"][0] < place["aaab"][0] < place["ab"][0]
    assert place["aaab"][1] < place["aa"][1] < place["d"][1]


def test_the_tree_follows_the_order_of_merges_and_the_pre_tokenizer():
    assert written(merge_tree({(98, 99): 256, (97, 98): 257}, "abc"))[:-1] == [*"abc", "bc", "#1"]
    split = Tokenizer.from_merges({(97, 32): 256}, pattern="gpt2")
    assert written(merge_tree(split, "a b"))[:-1] == ["a", "·", "b"]


def test_the_trees_of_a_sentence_wrap_and_do_not_overlap(small):
    plot = merge_tree(small, "Najprawdopodobniej jutro rano pojedziemy pociągiem do Łodzi. " * 2)
    boxes = [patch.get_window_extent() for patch in plot.axes[0].patches]
    assert all(plot.bbox.contains(*box.min) and plot.bbox.contains(*box.max) for box in boxes)
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert plot.get_figwidth() < 11


def test_an_added_token_is_one_leaf(small):
    assert written(merge_tree(small.with_tokens(["żółw"]), "żółw"))[:-1] == ["żółw"]


def test_what_cannot_be_a_tree_is_refused():
    with pytest.raises(MinitokError, match="Give a word"):
        merge_tree({}, "")
    with pytest.raises(MinitokError, match="Shorten it"):
        merge_tree({}, "a" * 501)
    with pytest.raises(MinitokError, match="Only BPE"):
        merge_tree(Tokenizer.train("a", 7, model="wordpiece"), "a")


@pytest.mark.filterwarnings("error")
def test_plotted_tokens_stay_text_and_need_no_missing_glyph(no_data):
    whole = Tokenizer.from_merges({}).with_tokens(["$\\x$", "我"])
    plot = plot_tokens({"$\\y$": whole, "far": "cl100k_base"}, "$\\x$我")
    assert written(plot) == [
        "$\\y$: 2 tokens",
        "far: out of reach on this machine",
        "$\\x$",
        "⟨U+6211⟩",
    ]
    assert plot._repr_png_().startswith(b"\x89PNG")


def test_long_rows_wrap_inside_the_image():
    plot = plot_tokens({"bytes": {}}, "a" * 150)
    boxes = [patch.get_window_extent() for patch in plot.axes[0].patches]
    assert len({round(box.y0) for box in boxes}) == 3
    assert all(plot.bbox.contains(*box.min) and plot.bbox.contains(*box.max) for box in boxes)
    with pytest.raises(MinitokError, match="to 2,000"):
        plot_tokens({"bytes": {}}, "a" * 2001)
