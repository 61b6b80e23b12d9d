"""The tokenizers that ship with minitok: NAME.json is built from NAME/recipe.toml."""

from minitok.corpus import Corpus
from minitok.formats.loading import PRETRAINED_FOLDER
from minitok.recipes import Recipe, parse_recipes
from minitok.support.files import read_utf8
from minitok.tokenizer import Tokenizer


def recipe_of(name: str) -> Recipe:
    (recipe,) = parse_recipes(read_utf8(PRETRAINED_FOLDER / name / "recipe.toml"))
    return recipe


def build(name: str, standard: Corpus) -> Tokenizer:
    return recipe_of(name).train(standard, progress=True)
