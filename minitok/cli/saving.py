"""Where a command's tokenizer goes: a file, or a folder for `transformers`."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from minitok import Tokenizer
from minitok.cli.options import names_a_folder
from minitok.errors import MinitokError, warn
from minitok.formats.folder_saving import changes_to, write_changes
from minitok.formats.folders import TOKENIZER
from minitok.support.files import COMPRESSIONS, write_json
from minitok.support.outputs import require_replaceable, writing_file, writing_folder
from minitok.support.staging import finish_saving

_FILE_FORMATS = (".json", ".tiktoken", ".gguf")
_OTHER_FORMATS = (".txt", ".model", ".bin", ".onnx", ".safetensors", ".zip", *COMPRESSIONS)


@dataclass(frozen=True)
class Output:
    path: Path
    is_folder: bool
    inputs: list[Path]
    force: bool

    @classmethod
    def named(cls, name: str, inputs: list[Path], force: bool) -> "Output":
        """Refuse now what would be refused after the work."""
        path, suffix = Path(name), Path(name).suffix.lower()
        if suffix in _OTHER_FORMATS and not names_a_folder(name):
            raise MinitokError(
                "There is no output format {suffix}. Choose from {choices}, or name a folder.",
                suffix=suffix,
                choices=", ".join(_FILE_FORMATS),
            )
        is_folder = names_a_folder(name) or not (suffix in _FILE_FORMATS or path.exists())
        finish_saving(path)
        require_replaceable(path / TOKENIZER if is_folder else path, inputs=inputs, force=force)
        return cls(path, is_folder, inputs, force)

    @property
    def holds_settings(self) -> bool:
        return self.is_folder or self.path.suffix.lower() == ".gguf"

    @property
    def facts_file(self) -> Path:
        return (self.path / TOKENIZER if self.is_folder else self.path).with_suffix(
            ".training.json"
        )

    def save(self, tokenizer: Tokenizer, facts: Mapping[str, object] | None = None) -> None:
        """`facts` tell how it was trained, and go in a file beside it."""
        (self._save_folder if self.is_folder else self._save_file)(tokenizer, facts)

    def _save_folder(self, tokenizer: Tokenizer, facts: Mapping[str, object] | None) -> None:
        changes = changes_to(self.path, tokenizer)
        with writing_folder(self.path, changes, inputs=self.inputs, force=self.force) as staged:
            write_changes(changes, staged)
            if facts:
                write_json(staged / self.facts_file.name, facts)

    def _save_file(self, tokenizer: Tokenizer, facts: Mapping[str, object] | None) -> None:
        if self.path.name.lower() == TOKENIZER:
            changes_to(self.path.parent, tokenizer)  # it must fit a model that is there
        is_pipe = self.path.exists() and not self.path.is_file()
        with ExitStack() as files:
            if facts and not is_pipe:
                write_json(
                    files.enter_context(writing_file(self.facts_file, force=self.force)), facts
                )
            tokenizer.save(files.enter_context(writing_file(self.path, force=self.force)))
        if (tokenizer.chat_template or tokenizer.config) and not self.holds_settings:
            warn("A file has no place for a chat template or other settings. Give -o a folder.")
