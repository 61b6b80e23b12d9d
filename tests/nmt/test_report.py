import pytest

from minitok.errors import MinitokError
from minitok.nmt import compare_joint


def test_figures_worked_out_on_paper():
    # Separate: "u m" and "T r", so T|r|um|p|a and Tr|u|m|p. Joint: "u m", then "r um".
    polish = "o Trumpa umx umy\n" * 4 + "o Trumpa"
    english = "a Trump Tri\n" * 4 + "a Trump umx"
    table = compare_joint({"pol": polish, "eng": english}, symbols=1).set_index("method")
    separate, joint = table.loc["separate"], table.loc["joint"]
    assert (separate.words, separate.names) == (7, 1)
    assert (separate.subwords, separate.shared) == (13, 1 / 13)
    assert (separate.names_alike, joint.names_alike) == (0, 1)
    assert separate.unseen == 1
    assert separate.fertility == (6 + 8) / 5


def test_a_language_and_its_copy_share_everything(sample):
    text = sample.parallel["pol"]
    table = compare_joint({"pol": text, "copy": text}, symbols=100)
    assert set(table.shared) == set(table.names_alike) == {1}
    assert table.fertility[0] == table.fertility[1]


def test_lines_must_pair_up():
    with pytest.raises(MinitokError, match="pol: 6, eng: 5"):
        compare_joint({"pol": "a\n" * 6, "eng": "a\n" * 5})


@pytest.mark.slow
def test_the_conclusion_in_the_docs(standard):
    table = compare_joint(standard.parallel).pivot(index="pair", columns="method")
    saving = 1 - table.fertility["joint"] / table.fertility["separate"]
    assert saving["pol-ces"] > saving["pol-eng"] > 3 * saving["pol-ukr"] > 0
    assert (table.unseen["joint + threshold"] < table.unseen["joint"] / 5).all()
