"""The manual's examples run, and its links lead somewhere."""

import importlib
import json
import re
import shlex
from pathlib import Path
from urllib.parse import unquote

import pytest

from minitok import Tokenizer
from minitok.support import limits
from tests.support import FIXTURES, ROOT

READMES = [ROOT / "README.md", ROOT / "README.pl.md"]
PAGES = [*READMES, *sorted((ROOT / "docs").glob("*.md"))]
# The code of each release's docs and its notebooks' imports, which must go on working.
RELEASED = sorted(FIXTURES.glob("release-*/*.md"))
NOT_CHECKED_HERE = ["minitok.workshop.exercises", "minitok.lm"]
FENCE = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    for language, block in FENCE.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield block
        else:
            lines = block.replace("\\\n", " ").splitlines()
            yield from (
                shlex.split(c, comments=True)[1:] for c in lines if c.startswith("minitok ")
            )


@pytest.mark.filterwarnings("ignore::minitok.errors.MinitokWarning")
@pytest.mark.parametrize(
    "page",
    [
        *(page for page in PAGES if any(examples(page))),
        *(pytest.param(page, marks=pytest.mark.slow) for page in RELEASED),
    ],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
@pytest.mark.slow
def test_examples_run(page, cli, no_data, sample, small):
    Path("moj-tekst.txt").write_text(sample.train[-1], encoding="utf-8")
    for language, text in sample.parallel.items():
        Path(f"{language}.txt").write_text(text + "\n", encoding="utf-8")
    small.save("tokenizer.json")
    namespace = {}
    for example in examples(page):
        if isinstance(example, str):
            exec(compile(example, page.name, "exec"), namespace)
        else:
            result = cli(*example)
            assert result.code == 0, (example, result.err)


@pytest.mark.parametrize(
    "page",
    [*PAGES, *ROOT.glob("CONTRIBUTING*.md"), *ROOT.glob("[!.]*/README.md")],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / unquote(target) if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_two_readmes_are_twins():
    english, polish = (page.read_text(encoding="utf-8") for page in READMES)
    assert "(README.pl.md)" in english.split("\n")[0]
    assert "(README.md)" in polish.split("\n")[0]
    assert english.count("\n## ") == polish.count("\n## ")
    assert english.count("\n|") == polish.count("\n|")
    assert english.count("```") == polish.count("```")
    assert re.findall(r"\b[12]\.\d\d\b", english) == [
        n.replace(",", ".") for n in re.findall(r"\b\d,\d\d\b", polish)
    ]


def test_every_limit_is_stated():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        assert not name.startswith("MAX_") or f"| {value:,} |" in page, name


def public_names():
    """By module, as the tables of docs/api.md list them."""
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    listed = {}
    for module, names in re.findall(r"^\| `(minitok[\w.]*)` \|(.*)\|$", page, re.MULTILINE):
        listed.setdefault(module, set()).update(re.findall(r"`(\w+)`", names))
    return listed


def test_the_public_names_are_those_that_the_code_exports():
    listed = public_names()
    listed.pop("minitok.lm", None)  # it needs PyTorch, so tests/lm checks it
    for path in (ROOT / "minitok").rglob("*.py"):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        if "\n__all__ = " in path.read_text(encoding="utf-8") and name not in NOT_CHECKED_HERE:
            assert listed.pop(name, None) == set(importlib.import_module(name).__all__), name
    for name, names in listed.items():
        assert names <= set(dir(importlib.import_module(name))), name


def test_the_public_methods_of_a_tokenizer_are_listed():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    public = {name for name in dir(Tokenizer.from_merges({})) if not name.startswith("_")}
    assert set(re.findall(r"`tok\.(\w+)`", page)) == public


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/[0-9]*.ipynb")), ids=lambda p: p.stem)
def test_notebooks_import_only_public_names(path):
    listed, cells = public_names(), json.loads(path.read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells)
    imports = re.findall(r"^ *from (minitok\S*) import (\([^)]*|[^#\n]*)", code, re.MULTILINE)
    assert imports
    for module, names in imports:
        for name in re.findall(r"\w+", re.sub(r" as \w+", "", names)):
            assert name in listed.get(module, ()) or f"{module}.{name}" in listed, (module, name)
