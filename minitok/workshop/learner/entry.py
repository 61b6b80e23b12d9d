"""From the end of notebook 6 to an entry in `participants/`. It can be made again and again."""

import json
from pathlib import Path

from minitok.corpus import Corpus
from minitok.corpus.corpora import text_hash
from minitok.stages.patterns import PATTERNS
from minitok.stages.pre_tokenizers import before_bytes, pattern_of
from minitok.support.files import name_key, read_utf8, write_text
from minitok.support.messages import format_number, translate
from minitok.support.outputs import require_replaceable, writing_folder
from minitok.support.progress import printable
from minitok.tokenizer import Tokenizer
from minitok.workshop import markdown
from minitok.workshop.learner.folder import FILE, THREAD, Record, own_source
from minitok.workshop.learner.loading import load
from minitok.workshop.submissions import check_entry, new_entry, participants_folder
from minitok.workshop.submissions.folders import RECIPE, WRITE_UP
from minitok.workshop.submissions.report import Report
from minitok.workshop.submissions.results import baselines

FULL, SMALL = "tokenizer.json", "small.tokenizer.json"


def make_entry(
    name: str, corpus: Corpus, full: Tokenizer, small: Tokenizer, small_bytes: int
) -> Report | None:
    """Write the entry and check it. `full` was trained on the corpus, `small` on a part of it."""
    if not name.strip():
        print(translate("To make your entry, put your name between the quotes, and run this cell."))
        return None
    files = {
        FULL: full.to_json(),
        SMALL: small.to_json(),
        RECIPE: f"version = 1\n\n{_recipe(FULL, full)}\n{_recipe(SMALL, small)}"
        f"max_bytes = {small_bytes}\n",
    }
    if source := own_source():
        files[FILE] = source
    record, folder = Record.read(), _folder(name)
    for file in files:
        if not _is_from_an_earlier_release(folder / file, record):
            require_replaceable(folder / file)
    with writing_folder(folder, files, force=True, facts={"corpus": corpus.name}) as staged:
        for file, text in files.items():
            write_text(staged / file, text)
    print(printable(translate("Wrote participants/{name}. Checking it…", name=folder.name)))
    report = check_entry(folder, corpus=corpus)
    _fill_in(folder / WRITE_UP, _figures(report, corpus, small_bytes), record)
    return report


def _folder(name: str) -> Path:
    wanted = name_key(name.strip().rstrip(". "))
    existing = [path for path in participants_folder().glob("*/") if name_key(path.name) == wanted]
    return existing[0] if existing and existing[0].is_dir() else new_entry(name)


def _recipe(file: str, tokenizer: Tokenizer) -> str:
    regex = pattern_of(before_bytes(tokenizer.pre_tokenizer)) or "none"
    pattern = next((name for name, known in PATTERNS.items() if known == regex), regex)
    settings: dict[str, object] = {"file": file, "vocab_size": tokenizer.vocab_size}
    settings["pattern"] = pattern
    if tokenizer.special_tokens:
        settings["special_tokens"] = list(tokenizer.special_tokens)
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()]
    return "\n".join(["[[tokenizer]]", *lines, ""])


def _is_from_an_earlier_release(path: Path, record: Record) -> bool:
    """Release 0.1.0 stored these hashes in the learner's record."""
    stored = record.entry_files.get(f"{path.parent.name}/{path.name}")
    return path.is_file() and text_hash(read_utf8(path)) == stored


def _figures(report: Report, corpus: Corpus, small_bytes: int) -> str:
    total = sum(len(text.encode("utf-8")) for text in corpus.train)
    sizes = {FULL: total, SMALL: min(small_bytes, total)}
    yours = load(THREAD).yours
    trainers = {FULL: "train_fast", SMALL: "train_on_words"}
    by = {file: f"`{name}`" if name in yours else "minitok" for file, name in trainers.items()}
    rows = [
        {
            translate("Tokenizer"): markdown.escaped(one.file or one.entry),
            translate("Trained by"): by.get(one.file, ""),
            translate("Training text, bytes"): format_number(sizes[one.file]) if one.file else "",
            translate("Vocabulary"): format_number(one.vocab_size),
            translate("Tokens per word"): format_number(one.fertility, ".2f"),
        }
        for one in [*report.entry.tokenizers, *baselines(corpus)]
        if one.rows and one.file in (*sizes, "")
    ]
    said = translate(
        "Trained on the `{corpus}` corpus, and measured on its held-out texts.", corpus=corpus.name
    )
    code = translate(
        "My own functions in [my_tokenizer.py](my_tokenizer.py): {names}.",
        names=", ".join(f"`{name}`" for name in THREAD if name in yours),
    )
    return markdown.page(said, markdown.table(rows, labels=2), code * bool(yours)) + "\n"


def _fill_in(path: Path, figures: str, record: Record) -> None:
    """Above the first question, so that the four answers are still the learner's to give."""
    key, text = f"{path.parent.name}/{path.name}", read_utf8(path)
    old = record.entry_files.get(key)
    if old and old in text:
        text = text.replace(old, figures, 1)
    elif old and old.partition("\n")[0] in text:
        print(translate("You have edited the figures in README.md, so they were not updated."))
        return
    else:
        title, heading, questions = text.partition("\n## ")
        text = f"{title}\n{figures}{heading.lstrip()}{questions}"
    write_text(path, text)
    record.entry_files[key] = figures
    record.save()


def your_entry() -> Tokenizer | None:
    """The tokenizer of the entry that notebook 6 made, as it is now. None if there is none yet."""
    for name in reversed(Record.read().entries):
        if (path := participants_folder() / name / FULL).is_file():
            return Tokenizer.load(path)
    return None
