"""Slow results are kept in the cache, so that only what has changed is measured again."""

import hashlib
import pickle
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import cast

from minitok.corpus import Corpus
from minitok.corpus.corpora import text_hash
from minitok.support.downloads import cache_folder
from minitok.support.messages import current_language
from minitok.support.staging import replacing
from minitok.workshop.submissions.findings import Outcome

_WORTH_KEEPING_CHARS = 1_000_000


class Memory:
    """A result counts only for the same texts, and the same source code of minitok."""

    def __init__(self, corpus: Corpus, private: Mapping[str, str] | None = None) -> None:
        self._is_on = sum(map(len, corpus.train)) > _WORTH_KEEPING_CHARS
        texts = [*corpus.train, *corpus.heldout.values(), *(private or {}).values()]
        texts += [] if corpus.is_development else [corpus.english]
        names = [corpus.name, *corpus.heldout, *((d.name, d.domain) for d in corpus.documents)]
        self._texts = text_hash(repr([names, *map(text_hash, texts)]))

    def recall(self, question: object, work: Callable[[], Outcome]) -> Outcome:
        """`question` has all else that the result depends on. A failure is not kept."""
        if not self._is_on:
            return work()
        path = _folder(cache_folder()) / text_hash(
            repr([self._texts, current_language(), question])
        )
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return cast(Outcome, pickle.loads(path.read_bytes()))
        outcome = work()
        with replacing(path) as scratch:
            scratch.write_bytes(pickle.dumps(outcome))
        return outcome


@cache
def _folder(root: Path) -> Path:
    package = Path(__file__).parents[2]
    sources = sorted(path for kind in ("py", "json") for path in package.rglob(f"*.{kind}"))
    version = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
    for folder in (root / "results").glob("*"):
        if folder.name != version:
            shutil.rmtree(folder, ignore_errors=True)
    return root / "results" / version
