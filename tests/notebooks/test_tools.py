import pytest

pytest.importorskip("nbclient")

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from minitok import MinitokError
from notebooks.tools import code_texts, course, figures, leftovers, polish, running, translation

SOLUTION = "```python\ndef double(x):\n    return 2 * x\n```"
FOLDED = f"<details><summary>Solution</summary>\n\n{SOLUTION}\n\n</details>"
TRANSLATION = "<!-- cell -->\n# Tytuł [a](../docs) [b](02_b.ipynb)\n<!-- cell -->\n<!-- code -->\n"


def printing(text):
    return new_code_cell("run()", outputs=[new_output("stream", text=text)])


@pytest.fixture
def english(tmp_path):
    exercise = new_code_cell("double = check(double)")
    path = tmp_path / "01_a.ipynb"
    cells = [new_markdown_cell("# Title"), exercise, new_markdown_cell(FOLDED)]
    course.write(new_notebook(cells=cells), path)
    translation.translation_path(path).parent.mkdir()
    translation.translation_path(path).write_text(TRANSLATION, encoding="utf-8")
    polish.stamp(path)
    return path


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_polish_has_translated_prose_and_the_same_code(english):
    title, language, exercise, solution = polish.build(english).cells
    assert title.source == "# Tytuł [a](../../docs) [b](02_b.ipynb)"
    assert "use_polish()" in language.source
    assert exercise.source == "double = check(double)"
    assert solution.source == SOLUTION


def test_the_texts_of_a_solution_are_listed_filled_in_and_go_stale(english):
    edit(english, "2 * x", "2 * x  # twice as much")
    polish.add_blanks(english)
    assert polish.unfinished(english) == ["No Polish for: twice as much"]
    edit(translation.translation_path(english), "PL:", "PL: dwa razy tyle")
    assert polish.unfinished(english) == []
    assert "2 * x  # dwa razy tyle" in polish.build(english).cells[-1].source
    edit(english, "twice as much", "double")
    polish.add_blanks(english)
    assert polish.unfinished(english) == [
        "No Polish for: double",
        "No longer in the code: twice as much",
    ]


def test_a_stray_line_among_the_texts_is_refused(english):
    edit(translation.translation_path(english), "in the code -->", "in the code -->\nEN: alone")
    with pytest.raises(MinitokError, match="'EN: alone' is out of place"):
        polish.build(english)


def test_building_keeps_the_outputs_of_unchanged_cells_only(english):
    built = polish.build(english)
    built.cells[2].outputs = [new_output("stream", text="wynik")]
    polish.polish_path(english).parent.mkdir()
    course.write(built, polish.polish_path(english))
    assert polish.build(english) == built
    edit(english, "check(double)", "check(double); 1")
    assert polish.build(english).cells[2].outputs == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('x = " one " # one', 'x = " raz " # raz'),
        ('"""one\n\n    one\n    """', '"""raz\n\n    raz\n    """'),
        ('one = "# one", "it\'s one"', 'one = "# one", "it\'s one"'),
        ("import re  # noqa: F401 (one)", "import re"),
        ('f"{n:,} words"', 'f"słów: {PL(n):>7,}"'),
        (
            'f"{a[1:]} {b:08b} {{c:.1f}} {d / 2:+.1%}"',
            'f"{a[1:]} {b:08b} {{c:.1f}} {PL(d / 2):+.1%}"',
        ),
        ('"{n:.1f}"', '"{n:.1f}"'),
    ],
)
def test_only_the_texts_and_number_formats_of_code_change(code, expected):
    assert code_texts.translated(code, {"one": "raz", "{n:,} words": "słów: {n:>7,}"}) == expected


@pytest.mark.parametrize(("text", "cause"), [('"{n}"', "own quote"), ("{m}", "keep the values")])
def test_polish_that_would_break_the_code_is_refused(text, cause):
    with pytest.raises(MinitokError, match=cause):
        code_texts.translated('f"{n} words"', {"{n} words": text})


def showing(data, **metadata):
    return new_code_cell("run()", outputs=[new_output("display_data", data, metadata=metadata)])


@pytest.mark.parametrize(
    ("cell", "found"),
    [
        (new_code_cell('def f():\n    """The words."""'), "The words"),
        (new_markdown_cell("```python\nf()  # never\n```"), "never"),
        (printing("25\xa0769 words"), "words"),
        (printing("wynik: 1.68"), "1.68"),
        (showing({"text/html": "<th>words</th><code>the</code>"}), "words"),
        (showing({"image/png": ""}, **{"image/png": {"alt": "słowa; 0.5"}}), "0.5"),
        (showing({"text/plain": "{'the words': 1.5, 'news': 2}"}), "the words"),
        (new_code_cell('x["words"]  # Liczy `words` w pętli, jak vocab_size.'), None),
        (printing("fertility tokenu: 1,68 [1.5, 'the'] llama-3.1 love"), None),
    ],
)
def test_english_is_found_where_a_learner_reads(cell, found):
    lines = leftovers.find(new_notebook(cells=[cell]), kept=["love"])
    assert [line.partition(":")[0] for line in lines] == ([found] if found else [])


@pytest.mark.slow
def test_a_polish_run_has_polish_outputs_and_a_folder_of_its_own(tmp_path):
    sources = [
        polish.SELECT_POLISH,
        "import os, pandas as pd\nfrom minitok.show import playground, plot_bars",
        code_texts.translated('print(f"{25769:,} {1.683:.2f}")', {}),
        'pd.DataFrame({"text": ["news"], "vocab_size": [32000], "fertility": [1.68]})',
        'plot_bars({"a": 0.25})',
        'playground({(97, 97): 256}, "aa", [])',
        "import time\nfrom minitok.support.progress import with_progress\n"
        "for _ in with_progress([1, 2], 'a'): time.sleep(0.3)",
        'os.mkdir(os.environ["MINITOK_WORK"])',
    ]
    ran = running.execute(new_notebook(cells=list(map(new_code_cell, sources))), tmp_path)
    line, table, plot, still = course.outputs(ran)
    assert line.text == "25\xa0769 1,68\n"
    assert all(s in table.data["text/html"] for s in ("rozmiar słownika", "32\xa0000", "prasa"))
    assert "0,250" in plot.metadata["image/png"]["alt"]
    assert "1 scalenie" in still.data["text/html"]
    assert leftovers.find(ran) == []
    assert (tmp_path / "my-work").is_dir()


def test_changed_prose_makes_a_translation_stale_until_it_is_stamped(english):
    edit(english, "# Title", "# Another title")
    with pytest.raises(MinitokError, match=r"Section 1 .* is stale"):
        polish.build(english)
    polish.stamp(english)
    assert polish.build(english).cells[0].source.startswith("# Tytuł")


def test_a_changed_solution_needs_no_new_translation(english):
    edit(english, "2 * x", "x + x")
    assert "x + x" in polish.build(english).cells[-1].source


def test_a_translation_saved_on_windows_is_the_same(english):
    before, path = polish.build(english), translation.translation_path(english)
    path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert polish.build(english) == before


@pytest.mark.parametrize(
    ("replacement", "cause"), [("", "translation is missing"), ("Nic.", "needs one <!-- code -->")]
)
def test_an_incomplete_translation_is_refused(english, replacement, cause):
    edit(translation.translation_path(english), "<!-- code -->", replacement)
    with pytest.raises(MinitokError, match=cause):
        polish.build(english)


def test_a_missing_translation_is_refused(english):
    translation.translation_path(english).unlink()
    with pytest.raises(MinitokError, match="translation is missing"):
        polish.build(english)


def test_the_solution_goes_in_above_its_check(english):
    source = course.solved(course.read(english)).cells[1].source
    assert source == "def double(x):\n    return 2 * x\ndouble = check(double)"


def test_an_unknown_notebook_is_refused():
    with pytest.raises(MinitokError, match="begins with '99'"):
        course.find(["99"])


@pytest.mark.parametrize(
    ("prose", "missing"),
    [
        ("**1.68**, **32,000** and **12%**", []),
        ("**1.69**", ["**1.69**", "1.69"]),
        ("**12**", ["**12**"]),
        ("**7**", ["**7**"]),
        ("**500**", ["**500**"]),
        ("500, 7 and `999` in **UTF-8**", []),
        ("747 tokens", ["747"]),
        ("747 tokens <!-- given: 747 -->", []),
    ],
)
def test_numbers_need_support(prose, missing):
    cells = [printing("500"), printing("1.6812 32000"), printing("12.3%"), new_markdown_cell(prose)]
    assert figures.unsupported(new_notebook(cells=cells)) == missing


def test_polish_numbers_are_read_the_polish_way():
    assert figures.figures("1,68, 32 000 i 12,5%", "pl") == figures.figures("1.68, 32,000, 12.5%")
    assert figures.figures("1,68", "pl") == ["1.68"]
