from xml.etree import ElementTree

import pytest

from minitok import MinitokError, show

SCORES = {"a": -3.0, "b": -5.0, "ab": -4.0, "ba": -1.5}


def written(plot):
    assert plot._repr_png_().startswith(b"\x89PNG")
    return [text.get_text() for text in plot.axes[0].texts if text.get_text()]


def test_the_stages_end_with_the_ids_and_the_decoded_text(small):
    ids = list(map(str, small.encode("nie $x$")))
    assert written(show.plot_stages(small, "nie $x$"))[-len(ids) - 1 :] == [*ids, "nie·$x$"]


def test_the_stages_of_a_long_sentence_wrap_and_lose_nothing(small):
    sentence = "Najprawdopodobniej jutro rano pojedziemy pociągiem do Łodzi i nad morze. " * 3
    plot = show.plot_stages(small, sentence)
    assert "".join(written(plot)).count(sentence.replace(" ", "·")) == 3
    boxes = [patch.get_window_extent() for patch in plot.axes[0].patches]
    assert all(plot.bbox.contains(*box.min) and plot.bbox.contains(*box.max) for box in boxes)
    assert plot.get_figwidth() < 11


@pytest.mark.filterwarnings("error")
def test_a_browser_gets_the_emoji_that_the_font_lacks(small):
    plot = show.plot_stages(small, "<b> 🙂")
    picture = ElementTree.fromstring(plot._repr_mimebundle_()[0]["image/svg+xml"])
    assert "<b>·🙂" in picture.itertext()
    assert "<b>·⟨U+1F642⟩" in written(plot)
    assert list(show.plot_stages(small, "żółw")._repr_mimebundle_()[0]) == ["image/png"]


def test_a_long_word_has_a_lattice():
    word = " Konstantynopolitańczykowianeczka"
    assert written(show.plot_lattice(word, dict.fromkeys(word, -1.0)))[-2] == "-33.0"


def test_the_trie_has_each_prefix_once():
    plot = show.plot_trie({"do", "da", "##o"}, {"do": "##"})
    assert written(plot)[:-1] == ["start", "d", "da", "do", "##", "##o"]


def test_the_lattice_colours_the_best_path_and_gives_each_total():
    plot = show.plot_lattice("aba", SCORES)
    assert written(plot)[-5:-1] == ["0.0", "-3.0", "-4.0", "-4.5"]
    assert [arc.width for arc in plot.axes[0].patches if arc.get_linewidth() > 1] == [10, 20]


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: show.plot_lattice("abc", SCORES), "cannot spell"),
        (lambda: show.plot_lattice("a" * 41, SCORES), "Shorten it from 41 characters to 40"),
        (lambda: show.plot_trie({"a"}, {"a": "##b"}), "begins no token"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, cause):
    with pytest.raises(MinitokError, match=cause):
        draw()
