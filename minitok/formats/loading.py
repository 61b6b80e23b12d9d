"""Telling what a name or a path stands for, and reading it."""

from dataclasses import replace
from pathlib import Path
from typing import Any
from warnings import catch_warnings

from minitok.chat.builtin import CHAT_FORMATS
from minitok.core.parts import Parts
from minitok.errors import MinitokError, UnavailableError, warn
from minitok.formats import folders, hub, merge_lists, tokenizer_json
from minitok.formats.json_values import reading
from minitok.formats.model_json import model_type
from minitok.formats.sentencepiece_file import is_sentencepiece, read_model_file
from minitok.formats.tiktoken_file import (
    OPENAI_ENCODINGS,
    holds_ranks,
    is_tekken,
    read_tekken,
    read_tiktoken,
)
from minitok.formats.vocab_files import pairs_in, read_vocab_and_merges, read_vocab_txt
from minitok.stages.byte_alphabet import ALPHABET
from minitok.support.downloads import fetch
from minitok.support.files import PathLike, existing_file, head_of, read_json, refuse_binary
from minitok.support.limits import MAX_TOKENIZER_FILE_BYTES

PRETRAINED_FOLDER = Path(__file__).parents[1] / "pretrained"
PRETRAINED = tuple(sorted(path.stem for path in PRETRAINED_FOLDER.glob("*.json")))
# tokenizer.json has no place for the template, chatml, or for the roles of tokens.
_FOR_CHAT = {
    "pl-en-32k": {},
    "pl-en-32k-v2": {"bos_token": "<|startoftext|>", "pad_token": "<|pad|>"},
}


def locate(source: PathLike) -> Path:
    """The local file or folder for a path or a name, downloaded if need be."""
    name = source.lower() if isinstance(source, str) else None
    if Path(source).is_file() or folders.has_tokenizer(Path(source)):
        if name in (*PRETRAINED, *OPENAI_ENCODINGS) or (name and hub.is_here(str(source))):
            warn(
                "{name} is read from the current folder, and is not the published tokenizer of "
                "that name. For that one, rename yours.",
                name=source,
            )
        return Path(source)
    if name in PRETRAINED:
        return PRETRAINED_FOLDER / f"{name}.json"
    if name in OPENAI_ENCODINGS:
        try:
            return fetch(OPENAI_ENCODINGS[name].file)
        except UnavailableError as error:
            raise UnavailableError(
                "The file of {name} is out of reach. {reason} Run `minitok corpus fetch` once "
                "with the internet, or point MINITOK_MIRROR at a folder made by `minitok corpus "
                "mirror`.",
                name=name,
                reason=error,
            ) from None
    if Path(source).exists():
        return Path(source)
    if Path(source).parts[:1] == ("participants",):  # notebooks run deeper in the clone
        for root in Path.cwd().parents:
            if (root / source).exists():
                return root / source
    elif isinstance(source, str) and hub.is_hub_name(source):
        return hub.hub_folder(source)
    raise MinitokError(
        "There is no tokenizer {source}. Give a file, a folder, a hub name such as "
        "openai-community/gpt2, or one of {choices}.",
        source=source,
        choices=", ".join([*PRETRAINED, *OPENAI_ENCODINGS]),
    )


def load_parts(
    source: PathLike,
    *,
    pattern: str | None = None,
    lowercase: bool | None = None,
    homemade: bool = False,
    merges_key: str | None = None,
) -> Parts:
    path = locate(source)
    parts = _read(path, pattern, lowercase, homemade, merges_key)
    if merges_key and (path.is_dir() or path.suffix.lower() in (".txt", ".tiktoken", ".model")):
        raise MinitokError("merges_key is for home-made JSON, and {path} is none.", path=path)
    if lowercase is not None and getattr(parts.normalizer, "lowercase", None) != lowercase:
        raise MinitokError("lowercase is for a vocab.txt, and {path} is none.", path=path)
    if path.parent == PRETRAINED_FOLDER and path.stem in _FOR_CHAT:
        chat = CHAT_FORMATS["chatml"]
        named = chat.named_tokens | _FOR_CHAT[path.stem]
        return replace(parts, chat_template=chat.template, named_tokens=named)
    return parts


def _read(
    path: Path, pattern: str | None, lowercase: bool | None, homemade: bool, merges_key: str | None
) -> Parts:
    with reading(path):
        if path.is_dir():
            return folders.read_folder(path, pattern, lowercase)
        head = head_of(existing_file(path, MAX_TOKENIZER_FILE_BYTES))
        refuse_binary(head, path)
        head, name, suffix = (
            head.removeprefix(b"\xef\xbb\xbf"),
            path.name.lower(),
            path.suffix.lower(),
        )
        if not head.strip() and len(head) < 500:
            raise MinitokError("The file is empty.")
        if pair := _pair_of(path):
            return read_vocab_and_merges(*pair, pattern)
        if suffix == ".tiktoken" or (name != "vocab.txt" and holds_ranks(path)):
            return read_tiktoken(path, pattern)
        if suffix == ".txt":
            return read_vocab_txt(path, lowercase, pattern)
        if head.startswith(b"minbpe v1"):
            return merge_lists.read_minbpe(path, pattern)
        if is_sentencepiece(head) or (suffix == ".model" and head.lstrip()[:1] not in b"{["):
            return read_model_file(path, pattern)
        document = read_json(path)
        if is_tekken(document):
            return read_tekken(document, pattern)
        if homemade and (merges_key or _is_homemade(document)):
            return merge_lists.read_homemade(document, pattern, merges_key)
        return tokenizer_json.read_document(document, pattern)


def _pair_of(path: Path) -> tuple[Path, Path] | None:
    is_half = path.name.lower().endswith(("vocab.json", "merges.txt", "encoder.json", "vocab.bpe"))
    pairs = pairs_in(path.parent) if is_half else []
    return next((pair for pair in pairs if any(map(path.samefile, pair))), None)


def files_of(source: PathLike) -> list[Path]:
    """The files that loading this tokenizer reads."""
    with catch_warnings(action="ignore"):
        path = locate(source)
    if not path.is_dir():
        return list(_pair_of(path) or [path])
    files = folders.files_in(path)
    names = (*folders.layout_of(files), folders.CONFIG, *folders.OLDER_SETTINGS)
    return [
        *(files[name] for name in names if name in files),
        *folders.template_files(path).values(),
    ]


def _is_homemade(document: Any) -> bool:
    if not isinstance(document, dict) or not isinstance(model := document.get("model"), dict):
        return True
    if document.get("version") == "2.0" or model_type(model) in ("WordPiece", "Unigram"):
        return False
    vocab, merges = model.get("vocab"), model.get("merges")
    if document.keys() - tokenizer_json.KEYS or not isinstance(vocab, dict):
        return True
    has_stages = isinstance(document.get("pre_tokenizer"), dict)
    lost_bytes = tokenizer_json.has_lost_bytes(vocab) and not model.get("byte_fallback")
    by_ids = isinstance(merges, list) and any(
        isinstance(merge, list) and int in map(type, merge) for merge in merges[:1]
    )
    unsplit_bytes = not has_stages and not model.get("byte_fallback") and ALPHABET[32] in vocab
    return lost_bytes or by_ids or unsplit_bytes or not (has_stages or "version" in document)
