"""Making an entry: starting its folder, and building the tokenizers that its recipe describes."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from minitok.corpus import Corpus, load_corpus
from minitok.errors import MinitokError
from minitok.formats.json_values import reading
from minitok.recipes import Recipe
from minitok.support.files import PathLike, composed, name_key, write_text
from minitok.support.messages import current_language, translate
from minitok.tokenizer import Tokenizer
from minitok.workshop.markdown import escaped
from minitok.workshop.submissions.folders import (
    RECIPE,
    WRITE_UP,
    participants_folder,
    read_contents,
    read_recipes,
    require_entry_name,
    require_folder,
)
from minitok.workshop.submissions.ownership import Record, existing
from minitok.workshop.submissions.writeups import template


def new_entry(name: str, participants: PathLike | None = None, language: str | None = None) -> Path:
    """Make a folder with a recipe that runs as it is, and a write-up to fill in.

    By default it goes in the clone's participants/, and is in the current language.
    """
    title, language = composed(name).strip(), language or current_language()
    require_entry_name(title.rstrip(". "))  # Windows drops a final dot, as in "Ala K."
    folder = Path(participants or participants_folder(), title.rstrip(". "))
    write_up = template("write-up.{}.md", language).replace("{name}", escaped(title))
    for taken in folder.parent.glob("*"):
        if name_key(taken.name) == name_key(folder.name):
            message = translate(
                "{folder} already exists. Work in it, or choose another name.", folder=taken
            )
            raise MinitokError(message)
    write_text(folder / WRITE_UP, write_up)
    write_text(
        folder / RECIPE,
        template(RECIPE if language.lower() == "en" else "recipe.{}.toml", language),
    )
    return folder


def build(
    folder: Path, corpus: Corpus, *, development: bool = False, force: bool = False
) -> Iterator[tuple[Path, Tokenizer]]:
    """Train and save each tokenizer of the folder's recipe."""
    require_folder(folder)
    if (source := read_contents(folder).recipe) is None:
        message = translate(
            "{folder} has no recipe.toml. `minitok new` makes a folder with one.", folder=folder
        )
        raise MinitokError(message)
    recipes = {existing(folder, recipe.file): recipe for recipe in read_recipes(source)}
    record = Record(folder)
    for path, recipe in recipes.items():
        if path.exists() and not (force or record.corpus_of(path) or _gives(recipe, path, corpus)):
            message = translate(
                "{path} would be lost: the recipe gives another tokenizer, and there is no record "
                "that `minitok build` made this one. To enter it as it is, take it out of "
                "recipe.toml, or delete recipe.toml. To replace it, add --force.",
                path=path,
            )
            raise MinitokError(message)

    corpus = corpus.development_split() if development else corpus
    for path, recipe in recipes.items():
        with reading(source):
            tokenizer = recipe.train(corpus, progress=True)
        tokenizer.save(path)
        record.remember([path], corpus.name)
        yield path, tokenizer


def _gives(recipe: Recipe, path: Path, corpus: Corpus) -> bool:
    """Whether the file can be had again from the recipe. Most that cannot differ even in size."""
    for text in (load_corpus("sample"), corpus):
        with suppress(MinitokError):
            saved = Tokenizer.load(path)
            is_of_size = saved.vocab_size == recipe.settings["vocab_size"]
            if is_of_size and recipe.train(text, progress=True).to_json() == saved.to_json():
                return True
    return False
