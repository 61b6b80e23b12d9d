"""The stages in `tokenizer.json`.

A stage's dataclass fields have the file's names, so most stages need no code here. The rest have a
reader and a writer for the fields that differ.
"""

from dataclasses import MISSING, dataclass, fields
from typing import Any, get_type_hints

from minitok.errors import MinitokError
from minitok.formats.json_values import brief, checked, field, require_known_keys
from minitok.stages import decoders, normalizers, post_processors, pre_tokenizers
from minitok.stages.post_processors import Control, Layout, TemplateProcessing, Text
from minitok.stages.precompiled import LongestMatch, Precompiled
from minitok.stages.regex_syntax import from_oniguruma, to_oniguruma
from minitok.support.limits import MAX_STAGE_STEPS, require_at_most
from minitok.support.messages import translate

Entry = dict[str, Any]

# Settings that the format demands of a stage on which they have no effect.
_IDLE: dict[type, Entry] = {
    pre_tokenizers.ByteLevel: {"trim_offsets": True},
    post_processors.ByteLevel: {"use_regex": True},
    decoders.ByteLevel: {"add_prefix_space": False, "trim_offsets": True, "use_regex": True},
    decoders.Metaspace: {"split": True},
}
_CAMEL_CASE_FIELDS = ("behavior", "strategy", "direction")


@dataclass(frozen=True)
class StageCodec:
    key: str
    classes: dict[str, type]
    steps_key: str  # where a Sequence keeps its steps

    def read(self, entry: Any) -> Any:
        if entry is None:
            return None
        require_at_most(
            self._size(entry), MAX_STAGE_STEPS, "The number of steps in {key}", key=self.key
        )
        return self._read_step(entry)

    def _size(self, entry: Any) -> int:
        return 1 + sum(map(self._size, field(entry, self.steps_key, list, [])))

    def _read_step(self, entry: Entry) -> Any:
        name = field(entry, "type", str)
        if name not in self.classes:
            raise MinitokError(
                "The {key} {name} is not supported. These are: {choices}.",
                key=self.key,
                name=brief(name),
                choices=", ".join(self.classes),
            )
        values = {key: value for key, value in entry.items() if key != "type"}
        if name == "Sequence":
            require_known_keys(values, [self.steps_key], name)
            return self.classes[name](
                list(map(self._read_step, field(entry, self.steps_key, list)))
            )
        if name == "TemplateProcessing":
            require_known_keys(values, ["single", "pair", "special_tokens"], name)
            return TemplateProcessing(_read_layout(entry, "single"), _read_layout(entry, "pair"))
        if "pattern" in values:
            values |= _read_pattern(values["pattern"])
        if name == "Metaspace":
            values = _modern_metaspace(values, self.classes[name])
        return read_fields(self.classes[name], values)

    def write(self, stage: Any) -> Entry | None:
        if stage is None:
            return None
        if isinstance(stage, LongestMatch):
            stage = Precompiled(stage.precompiled_charsmap)
        name = type(stage).__name__
        if self.classes.get(name) is not type(stage):
            raise MinitokError(
                "tokenizer.json has no way to hold the {key} {name}.", key=self.key, name=name
            )
        if name == "Sequence":
            steps = getattr(stage, self.steps_key)
            return {"type": name, self.steps_key: list(map(self.write, steps))}
        if isinstance(stage, TemplateProcessing):
            return {"type": name, **_write_template(stage)}
        values = write_fields(stage)
        if "pattern" in values:
            pattern = values["pattern"]
            is_regex = values.pop("is_regex")
            values["pattern"] = (
                {"Regex": to_oniguruma(pattern)} if is_regex else {"String": pattern}
            )
        if "split_words" in values:
            values["split"] = values.pop("split_words")
        return {"type": name, **values}


def _codec(key: str, module: object, steps_key: str, names: str, **others: type) -> StageCodec:
    classes = {name: getattr(module, name) for name in [*names.split(), "Sequence"]}
    return StageCodec(key, classes | others, steps_key)


CODECS = (
    _codec(
        "normalizer",
        normalizers,
        "normalizers",
        "NFC NFD NFKC NFKD Lowercase StripAccents Strip Replace Prepend BertNormalizer",
        Precompiled=Precompiled,
    ),
    _codec(
        "pre_tokenizer",
        pre_tokenizers,
        "pretokenizers",
        "Whitespace WhitespaceSplit BertPreTokenizer Punctuation Digits Split ByteLevel Metaspace",
    ),
    _codec(
        "post_processor",
        post_processors,
        "processors",
        "BertProcessing RobertaProcessing TemplateProcessing ByteLevel",
    ),
    _codec(
        "decoder",
        decoders,
        "decoders",
        "ByteLevel ByteFallback Fuse Replace Strip Metaspace WordPiece BPEDecoder",
    ),
)


def read_fields(cls: Any, entry: Any) -> Any:
    """Build a dataclass from a JSON object, checking each value against its annotation."""
    kinds = get_type_hints(cls)
    names = [spec.name for spec in fields(cls)]
    checked(entry, dict, cls.__name__)
    require_known_keys(entry, [*names, *_IDLE.get(cls, ())], cls.__name__)
    entry = {k: _snake_case(v) if k in _CAMEL_CASE_FIELDS else v for k, v in entry.items()}
    wanted = [spec.name for spec in fields(cls) if spec.name in entry or spec.default is MISSING]
    return cls(**{name: field(entry, name, kinds[name]) for name in wanted})


def write_fields(stage: Any) -> Entry:
    values = {spec.name: getattr(stage, spec.name) for spec in fields(stage)}
    for name in values.keys() & _CAMEL_CASE_FIELDS:
        values[name] = values[name].title().replace("_", "")
    return values | _IDLE.get(type(stage), {})


def _snake_case(name: Any) -> str:
    letters = checked(name, str, translate("A choice"))
    return "".join(f"_{c.lower()}" if c.isupper() else c for c in letters).removeprefix("_")


def _read_pattern(pattern: Any) -> Entry:
    if "Regex" in checked(pattern, dict, "'pattern'"):
        return {"pattern": from_oniguruma(field(pattern, "Regex", str)), "is_regex": True}
    return {"pattern": field(pattern, "String", str), "is_regex": False}


def _modern_metaspace(values: Entry, cls: type) -> Entry:
    values.pop("str_rep", None)  # older files repeat the replacement here
    if values.pop("add_prefix_space", True) is False:
        values["prepend_scheme"] = "never"
    if cls is pre_tokenizers.Metaspace and "split" in values:
        values["split_words"] = values.pop("split")
    return values


def _read_layout(template: Entry, key: str) -> Layout:
    layout: list[Text | Control] = []
    for part in field(template, key, list):
        if text := field(part, "Sequence", dict, None):
            sequence = {"A": 0, "B": 1}.get(field(text, "id", str))
            if sequence is None:
                raise MinitokError("A template's text is {id}, not A or B.", id=brief(text["id"]))
            layout.append(Text(sequence, field(text, "type_id", int)))
            continue
        slot = field(part, "SpecialToken", dict)
        special = field(field(template, "special_tokens", dict), field(slot, "id", str), dict)
        tokens, ids = field(special, "tokens", list), field(special, "ids", list)
        if len(tokens) != len(ids):
            raise MinitokError(
                "The template's {id} has unequal tokens and ids.", id=brief(slot["id"])
            )
        for pair in zip(tokens, ids, strict=True):
            token, token_id = checked(list(pair), tuple[str, int], translate("A template's token"))
            layout.append(Control(token, token_id, field(slot, "type_id", int)))
        require_at_most(len(layout), MAX_STAGE_STEPS, "The length of a template")
    return layout


def _write_template(template: TemplateProcessing) -> Entry:
    def slot(part: Text | Control) -> Entry:
        if isinstance(part, Text):
            return {"Sequence": {"id": "AB"[part.sequence], "type_id": part.type_id}}
        return {"SpecialToken": {"id": part.token, "type_id": part.type_id}}

    controls = [part for part in (*template.single, *template.pair) if isinstance(part, Control)]
    return {
        "single": list(map(slot, template.single)),
        "pair": list(map(slot, template.pair)),
        "special_tokens": {
            part.token: {"id": part.token, "ids": (part.id,), "tokens": (part.token,)}
            for part in controls
        },
    }
