import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from tests.support import ROOT

# Each row may import from itself and from earlier rows.
ROWS = [
    ["bpe"],
    ["errors", "support"],
    ["stages"],
    ["models"],
    ["core"],
    ["fast"],
    ["chat"],
    ["training"],
    ["formats"],
    ["pipeline", "chat_encoding", "adding", "tokenizer"],
    ["nmt"],
    ["corpus"],
    ["recipes", "pretrained"],
    ["measure"],
    ["show"],
    ["lm"],
    ["workshop"],
    ["__init__"],
    ["cli", "__main__"],
]
ROW_OF = {name: number for number, row in enumerate(ROWS) for name in row}
ORACLES = {"tiktoken", "tokenizers", "sentencepiece", "transformers", "rustbpe", "subword_nmt"}
SOURCES = sorted((ROOT / "minitok").rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path}: imports are absolute"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_point_upwards():
    downwards = []
    for path in SOURCES:
        own = path.relative_to(ROOT / "minitok").parts[0].removesuffix(".py")
        for package, *inside in imports(path):
            if (
                package == "minitok"
                and ROW_OF.get("".join(inside[:1]), ROW_OF["__init__"]) > ROW_OF[own]
            ):
                downwards.append((str(path.relative_to(ROOT)), ".".join(inside)))
    assert downwards == []


def users_of(packages):
    using = (path for path in SOURCES if any(name[0] in packages for name in imports(path)))
    return {path.relative_to(ROOT / "minitok").as_posix() for path in using}


def test_other_tokenizers_are_only_baselines():
    assert users_of(ORACLES - {"transformers"}) == {"measure/subjects.py"}


def test_only_lm_needs_pytorch():
    assert {name.split("/")[0] for name in users_of({"torch", "transformers"})} == {"lm"}


@pytest.mark.parametrize("module", ["minitok", "minitok.cli"])
def test_importing_is_light(module):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"pandas", "matplotlib", "IPython", "ipywidgets", "torch", *ORACLES}


def test_the_five_functions_need_nothing_else():
    code = "import sys; from minitok import train; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = {name for name in loaded if name.startswith(("minitok.", "numpy", "regex"))}
    assert ours == {"minitok.bpe", "minitok.errors", "minitok.support", "minitok.support.messages"}


def test_formats_know_nothing_of_training():
    for path in (ROOT / "minitok" / "formats").glob("*.py"):
        assert ["minitok", "training"] not in [name[:2] for name in imports(path)], path


def test_no_modules_need_each_other():
    names = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in SOURCES}
    needs = {
        name: {".".join(parts[:end]) for parts in imports(path) for end in (-1, None)}
        & names.keys()
        for name, path in names.items()
    }
    assert len(list(TopologicalSorter(needs).static_order())) == len(SOURCES)


def test_the_root_shows_the_product():
    assert len(list((ROOT / "minitok").glob("[!_]*.py"))) <= 7
