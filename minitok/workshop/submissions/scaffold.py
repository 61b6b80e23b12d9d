"""Making an entry: starting its folder, and building the tokenizers that its recipe describes."""

from pathlib import Path

from minitok.corpus import Corpus
from minitok.errors import MinitokError, warn
from minitok.formats.json_values import reading
from minitok.support.files import PathLike, composed, in_any_case, name_key, write_text
from minitok.support.messages import current_language, translate
from minitok.support.outputs import writing_folder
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
    recipe = template(RECIPE if language.lower() == "en" else "recipe.{}.toml", language)
    with writing_folder(folder, [WRITE_UP, RECIPE]) as staged:
        write_text(staged / WRITE_UP, write_up)
        write_text(staged / RECIPE, recipe)
    return folder


def build(
    folder: Path, corpus: Corpus, *, development: bool = False, force: bool = False
) -> list[tuple[Path, Tokenizer]]:
    """Train and save each tokenizer of the folder's recipe."""
    require_folder(folder)
    if (source := read_contents(folder).recipe) is None:
        message = translate(
            "{folder} has no recipe.toml. `minitok new` makes a folder with one.", folder=folder
        )
        raise MinitokError(message)
    recipes = {in_any_case(folder, recipe.file).name: recipe for recipe in read_recipes(source)}
    corpus, built = corpus.development_split() if development else corpus, []
    with writing_folder(folder, recipes, force=force, facts={"corpus": corpus.name}) as staged:
        for name, recipe in recipes.items():
            with reading(source):
                tokenizer = recipe.train(corpus, progress=True)
            if tokenizer.chat_template:
                warn(
                    "{file} keeps the control tokens, but has no place for the template.", file=name
                )
            tokenizer.save(staged / name)
            built.append((folder / name, tokenizer))
    return built
