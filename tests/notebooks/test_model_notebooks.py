"""Notebooks 14 to 16 as readers use them: with values of their own, interrupted, and run again."""

import ast
import re
from contextlib import contextmanager

import pytest

pytest.importorskip("nbformat")

from minitok import PATTERNS, MinitokError, Tokenizer
from minitok.errors import UnavailableError
from minitok.workshop import make_entry, work_folder
from notebooks.tools import course

# On so little text, the library rightly warns that the models have learned little.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::minitok.errors.MinitokWarning")]

TEXTS = [" ", "kot", "Mój pies 🐕 nie zna 中文,\n<|im_end|> {x} $x_1$ <b> 🙂"]


@pytest.fixture(autouse=True, scope="session")
def _libraries():
    pytest.importorskip("torch")  # not at the top, since they take seconds
    pytest.importorskip("transformers")


class Reader:
    """Runs a notebook's code cells. A cell is named by a piece of code that only it has."""

    def __init__(self, number):
        [path] = course.find([number])
        self.cells = [cell.source for cell in course.cells(course.read(path), "code")]
        self.names = {}

    def run(self, piece):
        return self.execute(self._cell(piece))

    def change(self, **values):
        """Give a cell's variables other values, and run it."""
        target = ", ".join(values)
        tree = ast.parse(self._cell(f"\n{target} = "))
        line = next(node for node in tree.body if ast.unparse(node).startswith(f"{target} = "))
        line.value = ast.parse(", ".join(map(repr, values.values())), mode="eval").body
        return self.execute(ast.unparse(tree))

    def execute(self, code):
        """The value of the last line, which is also drawn as the notebook would draw it."""
        tree = ast.parse(code)
        last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else ast.parse("None")
        exec(ast.unparse(tree), self.names)
        value = eval(ast.unparse(last), self.names)
        getattr(value, "_repr_html_", value.__repr__)()
        return value

    def interrupt(self, piece, inside):
        """Run a cell, and interrupt it when it calls the function named `inside`."""

        def stop(*arguments, **options):
            raise KeyboardInterrupt

        code = self._cell(piece).replace(f"{inside}(", "stop(")
        self.names["stop"] = stop
        with pytest.raises(KeyboardInterrupt):
            self.execute(code)

    def is_sent_back(self, pieces, to):
        for piece in pieces:
            with pytest.raises(MinitokError, match=f"First run .*{to}"):
                self.run(piece)
        return True

    def _cell(self, piece):
        [cell] = [cell for cell in self.cells if piece in f"\n{cell}"]
        return cell


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Each notebook is run once, on the sample. A test gets it as that run left it."""
    readers, empty = {}, tmp_path_factory.mktemp("reader")

    @contextmanager
    def after_run_all(number):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("MINITOK_LM_QUICK", "1")
            patch.setenv("MINITOK_CACHE", str(empty))
            patch.delenv("MINITOK_MIRROR", raising=False)
            if number not in readers:
                reader = Reader(number)
                try:
                    for cell in reader.cells:
                        reader.execute(cell)
                except UnavailableError:
                    pytest.skip("needs GPT-2 and SmolLM2: run notebook 16 once with the internet")
                readers[number] = reader, dict(reader.names)
            reader, names = readers[number]
            reader.names.update(names)
            yield reader

    return after_run_all


@pytest.fixture
def fourteen(opened):
    with opened("14") as reader:
        yield reader


@pytest.fixture
def fifteen(opened):
    with opened("15") as reader:
        yield reader


@pytest.fixture
def sixteen(opened):
    with opened("16") as reader:
        yield reader


# Notebook 14

TRAINING, USERS_OF_THE_MODEL = "gpt.train(", ["gpt.generate(", "NGramModel("]


def test_the_entry_is_the_tokenizer_that_the_model_reads(
    fourteen, sample, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    fourteen.run("your_entry()")
    assert "no entry yet" in capsys.readouterr().out

    entry = Tokenizer.train(sample.train, 600, pattern=PATTERNS["polish"])
    make_entry("Ala", sample, entry, entry.with_vocab_size(300), 10_000)
    fourteen.run("your_entry()")
    assert "We took the tokenizer of your entry" in capsys.readouterr().out
    assert fourteen.is_sent_back(USERS_OF_THE_MODEL, to="Training")
    assert fourteen.is_sent_back(["plot_comparison("], to="Which vocabulary")
    for piece in [TRAINING, *USERS_OF_THE_MODEL]:
        fourteen.run(piece)
    assert fourteen.names["tokenizer"].merges == entry.merges
    assert fourteen.names["model"].vocab_size == 600


@pytest.mark.parametrize("text", TEXTS)
def test_any_sentence_costs_the_same_bits_by_hand(fourteen, capsys, text):
    fourteen.change(sentence=text)
    for piece in ["untrained = ", "inputs, targets = ", "blind = "]:
        fourteen.run(piece)
    yours, library, _ = re.findall(r": ([\d.]+)$", capsys.readouterr().out, re.MULTILINE)[-3:]
    assert float(yours) == pytest.approx(float(library), abs=0.11)


def test_an_empty_sentence_gets_a_message(fourteen):
    with pytest.raises(MinitokError, match="Put some text"):
        fourteen.change(sentence="")


def test_each_beginning_gets_its_own_random_draws(fourteen):
    seeds = set()
    for text in ["", *TEXTS]:
        fourteen.change(beginning=text)
        seeds.add(fourteen.names["seed"])
    assert len(seeds) == len(TEXTS) + 1


def test_an_earlier_cell_leaves_the_trained_gpt_alone(fourteen):
    fourteen.run("NGramModel(")
    before = fourteen.names["totals"]
    fourteen.run("untrained = ")
    fourteen.run("NGramModel(")
    assert fourteen.names["totals"] == before


def test_an_interrupt_leaves_no_gpt_and_no_comparison(fourteen):
    fourteen.interrupt(TRAINING, inside="gpt.train")
    assert fourteen.is_sent_back(USERS_OF_THE_MODEL, to="Training")
    fourteen.interrupt("same_test = ", inside="compare")
    assert fourteen.is_sent_back(["plot_comparison("], to="Which vocabulary")


def test_every_model_is_scored_on_the_same_passages(fourteen, monkeypatch):
    from minitok.lm import gpt

    scored, bits = [], gpt.bits
    monkeypatch.setattr(gpt, "bits", lambda model, rows: scored.extend(rows) or bits(model, rows))
    fourteen.change(sizes=[])
    assert scored == fourteen.names["test_rows"] * 2  # once for each seed


def test_the_comparison_has_room_for_the_whole_test_text(standard):
    from minitok.lm import comparing

    [size] = re.findall(r"heldout\[: int\(([\d_]+)", "".join(Reader("14").cells))
    passages = comparing.cut([standard.heldout["pud"][: int(size)]], comparing.PASSAGE_BYTES)
    assert len(passages) <= comparing.TEST_PASSAGES


def test_other_sizes_and_budgets(fourteen):
    assert list(fourteen.change(sizes=[300, 1_000])["tokenizer"])[1:] == ["300", "1000"]
    fourteen.run("plot_comparison(")
    fourteen.change(equal="compute", budget=0.2)
    assert set(fourteen.names["results"]["equal"]) == {"compute"}
    with pytest.raises(MinitokError, match="256"):
        fourteen.change(sizes=[100, 500])


# Notebook 15

USERS_OF_THE_TRAINED = ['evaluate({"original"', "model.complete(", "trained.answer("]


@pytest.mark.parametrize("word", [" kot", " Polska", " dom", " to", " the", "", *TEXTS])
def test_any_word_is_spelled_and_gets_the_librarys_row(fifteen, capsys, word):
    capsys.readouterr()
    fifteen.change(word=word)
    assert len(capsys.readouterr().out.splitlines()) == len(fifteen.names["new"].encode(word))
    fifteen.run("example = ")
    names = fifteen.names
    row = names["from_pieces"].input_rows[names["example"]]
    assert names["yours"] == pytest.approx(row.tolist(), abs=1e-5)


@pytest.mark.parametrize("text", ["", TEXTS[-1]])
def test_any_sentence_and_any_beginning(fifteen, text):
    fifteen.change(sentence=text)
    fifteen.change(beginning=text)


@pytest.mark.parametrize("count", [1, 10])
def test_a_few_new_tokens_need_new_models(fifteen, count):
    fifteen.change(new_merges=count)
    names = fifteen.names
    assert len(names["new"].merges) == len(names["old"].merges) + count
    assert fifteen.is_sent_back(["example = ", "evaluate(models", "\nsteps = "], to="step 3")
    assert fifteen.is_sent_back(USERS_OF_THE_TRAINED, to="step 4")
    for piece in ["\nword = ", "from_all_rows = ", "example = "]:
        fifteen.run(piece)
    if count == 10:
        fifteen.change(steps=1)
        assert len(names["trained"].output_rows) == names["new"].vocab_size


def test_no_merges_and_no_steps_get_a_message(fifteen):
    with pytest.raises(MinitokError, match="at least one step"):
        fifteen.change(steps=0)
    with pytest.raises(MinitokError, match="at least one new merge"):
        fifteen.change(new_merges=0)


def test_an_interrupt_leaves_no_adapted_model(fifteen):
    fifteen.interrupt("\nsteps = ", inside="train_output_layer")
    assert fifteen.is_sent_back(USERS_OF_THE_TRAINED, to="step 4")
    with pytest.raises(MinitokError, match="step 4"):
        fifteen.change(save_it=True)
    fifteen.interrupt("new_merges = ", inside="old.extend")
    assert fifteen.is_sent_back(["\nsentence = ", "\nword = ", "from_all_rows = "], to="step 1")


def test_the_model_is_saved_only_on_request_in_the_learners_folder(fifteen, capsys):
    folder = work_folder() / "smollm2-pl"
    fifteen.run("save_it = ")
    assert not folder.exists()
    fifteen.change(save_it=True)
    assert re.search(rf"{re.escape(str(folder.resolve()))}.* 66\d MB", capsys.readouterr().out)
    (folder / "model.safetensors").unlink()  # pytest keeps its folders for some time


# Notebook 16


def test_every_word_of_the_list_is_asked(sixteen, capsys):
    sixteen.change(words=["żółć", " kot", "🙂", "a", ""])  # the cell adds nine more
    assert capsys.readouterr().out.endswith(" of 13\n")


@pytest.mark.parametrize(
    ("numbers", "groups"),
    [(range(100, 1_000), 2), (range(10**9), 2), (range(1, 50), 0), (range(0), 0)],
    ids=str,
)
def test_any_range_of_numbers(sixteen, capsys, numbers, groups):
    capsys.readouterr()
    sixteen.change(numbers=numbers)
    printed = capsys.readouterr().out
    assert (printed.count("on average"), printed.count("no such case")) == (groups, 2 - groups)


@pytest.mark.parametrize("text", TEXTS)
def test_any_prompt_is_shown_and_healed(sixteen, text):
    sixteen.change(counting=text)
    sixteen.change(prompt=text)
    assert sixteen.change(typed=text).startswith(text)


def test_healing_finishes_a_word_and_needs_some_text(sixteen):
    assert sixteen.change(typed="The capital of France is Par").endswith(" is Paris")
    with pytest.raises(MinitokError, match="Put some text"):
        sixteen.change(typed="")


@pytest.mark.parametrize("rivers", [{"Łódź": "Ner", "Toruń": "Wisła"}, {"🙂": 7}, {}], ids=len)
def test_only_the_last_format_escapes_letters(sixteen, rivers):
    sixteen.change(rivers=rivers)
    *plain, escaped = sixteen.names["formats"].values()
    assert all(city in text for city in rivers for text in plain)
    assert escaped.isascii()


@pytest.mark.parametrize(
    ("sentences", "ending"), [([], "0 of 0"), (["", "kot"], "0 of 2"), (TEXTS[-1:], "of 1")]
)
def test_any_sentences_lose_their_diacritics(sixteen, capsys, sentences, ending):
    sixteen.change(everyday=sentences)
    assert capsys.readouterr().out.endswith(f"{ending}\n")


def test_the_untrained_tokens_have_fair_controls(sixteen):
    untrained, controls = sixteen.names["groups"].values()
    repeats = sixteen.names["chance_to_repeat"]
    assert not any(token.startswith(b" ") for token in untrained + controls)
    assert max(map(repeats, untrained)) < 0.001
    assert min(map(repeats, [*controls, b"Saturday"])) > 0.1
