"""How the settings of the shipped tokenizers are chosen: on a split of the training text.

    python -m benchmarks.choose_settings [NAME]...

For each tokenizer, it measures the recipe as it is, and then with one thing changed at a time.
"""

import sys
import sysconfig
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Any

from minitok.corpus import Corpus, load_corpus
from minitok.pretrained import recipe_of

_WEIGHTS = [
    {"weights": {"wikipedia": wikipedia, "law": law}}
    for wikipedia, law in ((1, 1), (3, 4), (10, 4), (6, 2), (6, 8))
]
CHANGES: dict[str, list[dict[str, Any]]] = {
    "pl-32k": [*_WEIGHTS, {"drop_unused": True}, {"shortest_path": True}],
    "pl-32k-super": [*_WEIGHTS, {"transition": 25_600}, {"max_words": 4}, {"shortest_path": True}],
    "pl-32k-short": [
        {"prune_from": None},
        {"transition": 6_000},
        {"transition": 24_000},
        {"max_words": 4},
    ],
    "pl-en-32k": [
        {"names_once": False},
        {"pattern": "polish"},
        {"pattern": recipe_of("pl-en-32k").settings["pattern"].replace("{1,2}", "")},  # one digit
        {"shares": {"english": 0.1, "code": 0.006}},
        {"shares": {"english": 0.3, "code": 0.006}},
    ],
    "pl-en-32k-v2": [{"names_once": False}, {"pattern": "gpt2"}, {"single_digits": True}],
}
# Code to choose on. The published figure is measured on other code: Python's standard library.
_MODULES = ("requests/sessions.py", "jinja2/lexer.py", "rich/table.py")


def with_english_set_aside(corpus: Corpus) -> tuple[Corpus, str]:
    """The last quarter of the English Wikipedia passages is kept out of training."""
    corpus = corpus.including("english")
    (wikipedia,) = (document for document in corpus.documents if document.name == "xquad-en")
    lines = wikipedia.text.split("\n")
    cut = len(lines) * 3 // 4
    rest = replace(wikipedia, text="\n".join(lines[:cut]))
    documents = [rest if document is wikipedia else document for document in corpus.documents]
    return replace(corpus, documents=documents), "\n".join(lines[cut:])


def main() -> None:
    polish = load_corpus("standard").development_split()
    bilingual, english = with_english_set_aside(polish)
    packages = Path(sysconfig.get_path("purelib"))
    code = "".join((packages / module).read_text(encoding="utf-8") for module in _MODULES)
    texts = polish.heldout | {"english": english, "code": code}
    print("polish", *texts, sep="\t")
    for name in sys.argv[1:] or CHANGES:
        for change in [{}, *CHANGES[name]]:
            recipe = recipe_of(name)
            mix = {key: value for key, value in change.items() if hasattr(recipe, key)}
            settings = recipe.settings | {key: change[key] for key in change.keys() - mix}
            recipe = replace(recipe, settings=settings, **mix)
            tokenizer = recipe.train(polish if recipe.is_standard else bilingual)
            found = {key: len(tokenizer.encode(t)) / len(t.split()) for key, t in texts.items()}
            row = [mean(found[key] for key in polish.heldout), *found.values()]
            print(*(f"{value:.3f}" for value in row), name, change, sep="\t", flush=True)


if __name__ == "__main__":
    main()
