"""`minitok inspect`: the report on any tokenizer's vocabulary, with no submission's limits."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

import pandas as pd

from minitok.corpus import Corpus
from minitok.errors import MinitokError
from minitok.measure import diagnose
from minitok.show.labels import term, token_label
from minitok.show.terminal import print_table
from minitok.support.messages import format_number, translatable, translate
from minitok.tokenizer import Tokenizer
from minitok.workshop.submissions import vocabulary
from minitok.workshop.submissions.fairness import LeakDetector
from minitok.workshop.submissions.findings import in_english, print_findings


class Inspection:
    """Use is counted on `texts`, or else on the corpus's held-out set."""

    def __init__(
        self, name: str, corpus: Corpus, texts: Mapping[str, str], with_tokens: bool = False
    ) -> None:
        if name.startswith(("hf:", "spm:")):
            library, _, source = name.partition(":")
            raise MinitokError(
                "{library}: hands a tokenizer to another library, but `inspect` reads the "
                "vocabulary with minitok's own code. Leave it out: minitok inspect {source}",
                library=library,
                source=source,
            )
        tokenizer = Tokenizer.load(name)
        tokens = vocabulary.ordinary_tokens(tokenizer)
        measured = texts or corpus.heldout
        self._findings = vocabulary.vocabulary_findings(tokenizer, tokens, measured.values())
        self._findings += vocabulary.leak_finding(LeakDetector(corpus).sign(tokens.values()))
        diagnostics = diagnose({name: tokenizer}, measured, training=corpus.train).iloc[0]
        self._facts: dict[str, Any] = {
            "tokenizer": name,
            "model": "byte-level " * tokenizer.is_byte_level + type(tokenizer.model).__name__,
            "vocab_size": tokenizer.vocab_size,
            "special_tokens": len(tokenizer.special_tokens),
            "superword_tokens": vocabulary.count_superwords(tokens.values()),
            "longest_tokens": _labels(sorted(tokens.values(), key=len, reverse=True)),
            "last_tokens": _labels(list(tokens.values())[::-1]),
            "corpus": corpus.name,
            "texts": list(measured),
            **{str(key): None if pd.isna(value) else value for key, value in diagnostics.items()},
        }
        self._tokens = _all_tokens(tokenizer, measured) if with_tokens else []

    @in_english()
    def as_json(self) -> str:
        findings = {"findings": [finding.as_json() for finding in self._findings]}
        tokens = {"tokens": self._tokens} if self._tokens else {}
        return json.dumps(self._facts | findings | tokens, indent=2)

    def print(self) -> None:
        rows = ((term(key).replace("_", " "), _cell(value)) for key, value in self._facts.items())
        print_table([translate("Vocabulary"), ""], rows, labels=2)
        print()
        print_findings(("", finding) for finding in self._findings)
        if not self._findings:
            print(translate("No findings.") + "\n")
        if self._tokens:  # a table of 200,000 rows would take a minute to lay out
            print(f"{'id':>7} {'uses':>7}  token")
            for token in self._tokens:
                print(f"{token['id']:>7} {token['uses']:>7}  {token['token']}")


_TERMS = (
    *(translatable("special_tokens"), translatable("superword_tokens"), translatable("corpus")),
    *(translatable("longest_tokens"), translatable("last_tokens"), translatable("texts")),
)


def _labels(tokens: list[bytes]) -> list[str]:
    return list(map(token_label, tokens[:5]))


def _cell(value: object) -> str:
    if isinstance(value, list):
        return "  ".join(item if len(item) <= 40 else item[:39] + "…" for item in value)
    if isinstance(value, int | float):
        return format_number(value, "," if isinstance(value, int) else ".3f")
    return str(value or "-")


def _all_tokens(tokenizer: Tokenizer, texts: Mapping[str, str]) -> list[dict[str, Any]]:
    uses = Counter(i for t in texts.values() for i in tokenizer.encode(t, add_special_tokens=False))
    special = set(tokenizer.special_tokens.values())
    spellings = {i: tokenizer.token_bytes(i) for i in sorted(tokenizer.tokens_by_id)}
    return [
        {
            "id": i,
            "token": token_label(data),
            "hex": data.hex(),
            "special": i in special,
            "uses": uses[i],
        }
        for i, data in spellings.items()
    ]
