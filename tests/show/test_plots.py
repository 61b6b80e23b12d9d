from itertools import pairwise

import pandas as pd
import pytest

from minitok import MinitokError, Tokenizer, show
from minitok.measure import corpus_sizes, measure, sweep, vocabulary_cost
from minitok.measure.metrics import headline
from minitok.show.tables import save_csv

pytestmark = pytest.mark.slow

NOT_MATHEMATICS = "$\\nonsense$"


@pytest.fixture(scope="module")
def swept(sample):
    return sweep(sample, [300, 500, 1000])


def drawn(plot):
    assert plot._repr_png_().startswith(b"\x89PNG")
    return plot.axes[0]


def line(plot, label):
    return next(line for line in drawn(plot).lines if line.get_label() == label)


def test_fertility_bars_are_the_table(small, sample, no_data):
    table = measure({NOT_MATHEMATICS: small, "GPT-4": "cl100k_base"}, sample)
    plot = show.plot_fertility(table)
    assert [bar.get_height() for bar in drawn(plot).patches] == table["fertility"].tolist()
    assert plot.legends[0].texts[1].get_text() == "GPT-4 (recorded)"


def test_the_sweep_has_the_mean_each_text_and_the_baselines(swept, sample):
    plot = show.plot_sweep(swept, measure("cl100k_base", sample))
    assert line(plot, "mean").get_ydata().tolist() == headline(swept)["fertility"].tolist()
    labels = [text.get_text() for text in plot.legends[0].texts]
    assert labels[:-2] == list(sample.heldout) and labels[-1].startswith("cl100k_base: 2.")


@pytest.mark.parametrize("sizes", [range(1000, 17000, 1000), [2**n for n in range(8, 24)]])
def test_no_two_labels_of_a_long_sweep_touch(sizes):
    table = pd.DataFrame({"vocab_size": sizes, "text": "a", "fertility": 2, "tokenizer": sizes})
    axes = drawn(show.plot_sweep(table))
    for labels in (axes.get_xticklabels(), axes.texts):
        boxes = [label.get_window_extent() for label in labels]
        assert len(boxes) >= 5
        assert not any(left.overlaps(right) for left, right in pairwise(boxes))


def test_corpus_sizes_are_in_megabytes(sample):
    plot = show.plot_corpus_sizes(corpus_sizes(sample, [0.5, 1], 300))
    assert line(plot, "mean").get_xdata() == pytest.approx([0.086, 0.171], abs=0.003)


@pytest.mark.parametrize(("parameters", "cheapest"), [(1e9, 1000), (1, 300)])
def test_the_cheapest_vocabulary_is_ringed(swept, parameters, cheapest):
    plot = show.plot_cost(vocabulary_cost(swept, 64, parameters))
    assert line(plot, "the cheapest of these").get_xdata() == [cheapest]


def test_each_domain_has_its_best_in_bold():
    table = pd.DataFrame({"tokenizer": [*"aabb"], "text": [*"xyxy"], "fertility": [1, 4, 2, 3]})
    texts = drawn(show.plot_domains(table)).texts
    assert [text.get_text() for text in texts if text.get_weight() == "bold"] == ["1.00", "3.00"]


def test_merge_counts_need_a_fresh_tokenizer(small):
    assert drawn(show.plot_merge_counts(small)).lines[0].get_ydata()[0] == small.merge_counts[0]
    with pytest.raises(MinitokError, match="just trained"):
        show.plot_merge_counts(Tokenizer.from_merges({}))


def test_curves_take_any_labels_and_iterables():
    curves = {NOT_MATHEMATICS: iter([3, 2]), "_hidden": (5, 4)}
    axes = drawn(show.plot_curve([10, 1000], curves, title=NOT_MATHEMATICS, log_x=True))
    assert [list(line.get_ydata()) for line in axes.lines] == [[3, 2], [5, 4]]
    assert len(axes.figure.legends[0].texts) == 2
    assert [label.get_text() for label in axes.get_xticklabels()] == ["10", "1,000"]
    with pytest.raises(MinitokError, match="'short' has 1"):
        show.plot_curve([1, 2], {"short": [1]})


def test_bars_run_from_the_top_with_their_values():
    axes = drawn(show.plot_bars(pd.Series({NOT_MATHEMATICS: 41509, "b": 1.684})))
    assert [text.get_text() for text in axes.texts] == ["41,509", "1.68"]
    assert axes.yaxis_inverted()


def test_a_plot_is_saved_by_its_extension(tmp_path):
    plot = show.plot_bars({"a": 1})
    plot.save(tmp_path / "wykres ż.SVG")
    assert b"<svg" in (tmp_path / "wykres ż.SVG").read_bytes()
    with pytest.raises(MinitokError, match="must end in"):
        plot.save(tmp_path / "chart.docx")
    assert len(list(tmp_path.iterdir())) == 1


def test_a_csv_holds_no_formula(tmp_path):
    save_csv(pd.DataFrame({"name": ["=1+1", "ż"], "gap": [-1, 2]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text(encoding="utf-8") == "name,gap\n'=1+1,-1\nż,2\n"
