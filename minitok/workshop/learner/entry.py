"""From a notebook to an entry in `participants/`. It can be made again and again."""

import json
import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from minitok.bpe import BYTE_TOKENS
from minitok.corpus import Corpus
from minitok.corpus.corpora import text_hash
from minitok.errors import MinitokError
from minitok.recipes import parse_recipes
from minitok.stages.patterns import PATTERNS
from minitok.stages.pre_tokenizers import before_bytes, pattern_of
from minitok.support.files import name_key, read_utf8, write_text
from minitok.support.messages import translate
from minitok.support.outputs import require_replaceable, writing_folder, written
from minitok.support.progress import printable
from minitok.tokenizer import Tokenizer
from minitok.workshop.learner.collecting import is_from_the_file
from minitok.workshop.learner.folder import FILE, Record, own_source
from minitok.workshop.learner.keeping import say_what_came_back
from minitok.workshop.learner.loading import load
from minitok.workshop.submissions import check_entry, new_entry, participants_folder
from minitok.workshop.submissions.figures import make_room_for_figures
from minitok.workshop.submissions.folders import RECIPE, WRITE_UP
from minitok.workshop.submissions.report import Report

FULL, SMALL = "tokenizer.json", "small.tokenizer.json"
IDEA, CONTROL = "idea.tokenizer.json", "control.tokenizer.json"
_SMALLEST_BYTES = 10_000
_BYTES_MERGED_IN_A_SECOND = 3_000_000  # by a plain trainer, on a slow laptop

Tables = dict[str, dict[str, Any]]  # a recipe's settings, by file


def affordable_bytes(
    trainer: Callable[..., object], texts: Sequence[str], vocab_size: int, seconds: float
) -> int:
    """How much text to give a plain trainer. No clock is read, so it is the same on every run."""
    if not is_from_the_file(trainer):
        print(translate("The trainer is not yours yet, so we give it only a little text."))
        return _SMALLEST_BYTES
    size = round(_BYTES_MERGED_IN_A_SECOND * seconds / max(vocab_size - BYTE_TOKENS, 1), -3)
    return max(min(int(size), sum(len(text.encode()) for text in texts)), _SMALLEST_BYTES)


def make_entry(
    name: str,
    corpus: Corpus,
    full: Tokenizer,
    small: Tokenizer,
    small_bytes: int,
    weights: Mapping[str, int] | None = None,
) -> Report | None:
    """Write the entry and check it. `full` was trained on the corpus, `small` on a part of it.

    `weights` says how many times each domain was counted for `full`.
    """
    if not _is_given(name):
        return None
    chosen = {domain: weight for domain, weight in (weights or {}).items() if weight != 1}
    if not chosen:
        print(translate("Every weight is 1, so you will tie with all who leave them so."))
    tables = {
        FULL: _settings_of(full) | ({"weights": chosen} if chosen else {}),
        SMALL: _settings_of(small) | {"max_bytes": small_bytes},
    }
    return _enter(name, corpus, tables, {FULL: full, SMALL: small})


def enter_idea(name: str, corpus: Corpus, vocab_size: int, **settings: Any) -> Report | None:
    """Add two tokenizers to the entry: one with these settings of a recipe, and a plain control."""
    if not _is_given(name):
        return None
    if functions := [key for key, value in settings.items() if callable(value)]:
        raise MinitokError(
            "A recipe holds no Python, so write {name} as a short text. Or save the tokenizer in "
            "your entry's folder, with its code: it then competes in the open track.",
            name=functions[0],
        )
    size: dict[str, Any] = {"vocab_size": vocab_size}
    tables: Tables = {CONTROL: size, IDEA: size | {"control": CONTROL} | settings}
    built = {r.file: r.train(corpus, progress=True) for r in parse_recipes(_recipe(tables))}
    return _enter(name, corpus, tables, built)


def your_entry() -> Tokenizer | None:
    """The tokenizer of the entry that a notebook made, as it is now. None if there is none yet."""
    for name in reversed(Record.read().entries):
        for file in (FULL, IDEA):
            if (path := participants_folder() / name / file).is_file():
                return Tokenizer.load(path)
    return None


def _is_given(name: str) -> bool:
    if not name.strip():
        print(translate("To make your entry, put your name between the quotes, and run this cell."))
    return bool(name.strip())


def _enter(name: str, corpus: Corpus, tables: Tables, built: Mapping[str, Tokenizer]) -> Report:
    say_what_came_back()
    if problem := load([]).problem:
        raise MinitokError("{problem} The entry stays as it was.", problem=problem)
    record, folder = Record.read(), _folder(name)
    files = {file: tokenizer.to_json() for file, tokenizer in built.items()}
    files |= {FILE: own_source()} if own_source() else {}
    for file in (*files, RECIPE):
        if not _is_in_the_record(folder / file, record):
            require_replaceable(folder / file)
    files[RECIPE] = _recipe(_earlier_tables(folder / RECIPE, record) | tables)

    with writing_folder(folder, files, force=True, facts={"corpus": corpus.name}) as staged:
        for file, text in files.items():
            write_text(staged / file, text)
    old_figures = record.entry_files.pop(f"{folder.name}/{WRITE_UP}", "")
    make_room_for_figures(folder / WRITE_UP, instead_of=old_figures)
    record.entry_files |= {f"{folder.name}/{file}": text_hash(t) for file, t in files.items()}
    record.save()
    print(printable(translate("Wrote participants/{name}. Checking it…", name=folder.name)))
    return check_entry(folder, corpus=corpus)


def _folder(name: str) -> Path:
    wanted = name_key(name.strip().rstrip(". "))
    existing = [path for path in participants_folder().glob("*/") if name_key(path.name) == wanted]
    return existing[0] if existing and existing[0].is_dir() else new_entry(name)


def _is_in_the_record(path: Path, record: Record) -> bool:
    stored = record.entry_files.get(f"{path.parent.name}/{path.name}")
    return path.is_file() and text_hash(read_utf8(path)) == stored


def _earlier_tables(recipe: Path, record: Record) -> Tables:
    """What another notebook has entered. The template's example is not kept."""
    if not (_is_in_the_record(recipe, record) or "corpus" in (written(recipe) or {})):
        return {}
    return {table.pop("file"): table for table in tomllib.loads(read_utf8(recipe))["tokenizer"]}


def _settings_of(tokenizer: Tokenizer) -> dict[str, Any]:
    regex = pattern_of(before_bytes(tokenizer.pre_tokenizer)) or "none"
    pattern = next((name for name, known in PATTERNS.items() if known == regex), regex)
    special = {"special_tokens": list(tokenizer.special_tokens)} if tokenizer.special_tokens else {}
    return {"vocab_size": tokenizer.vocab_size, "pattern": pattern} | special


def _recipe(tables: Tables) -> str:
    lines = ["version = 1"]
    for file, settings in tables.items():
        lines += ["", "[[tokenizer]]"]
        lines += [
            f"{key} = {_in_toml(v)}"
            for key, v in {"file": file, **settings}.items()
            if v is not None
        ]
    return "\n".join(lines) + "\n"


def _in_toml(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{_in_toml(k)} = {_in_toml(v)}' for k, v in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)
