"""English and code, to train on beside the Polish. They are no part of the standard corpus."""

from minitok.corpus.extraction import extract
from minitok.corpus.manifest import CORPORA, sources
from minitok.corpus.word_lists import PREFIX
from minitok.errors import MinitokError, UnavailableError
from minitok.support.downloads import fetch

ADDITIONS = ("english", "code")


def require_addition(name: str) -> None:
    if name not in ADDITIONS and not name.startswith(PREFIX):
        raise MinitokError(
            "There is no text {name!r} to include. Choose english, code, or a word list "
            "such as wordfreq:pl.",
            name=name,
        )


def added_texts(addition: str, for_sample: bool) -> dict[str, str]:
    """The documents by name. The sample has English of its own, so that it needs no network."""
    require_addition(addition)
    if addition not in ADDITIONS:
        raise MinitokError(
            "{name} is no text. Get it with minitok.corpus.word_list.", name=addition
        )
    if addition == "code" or for_sample:
        folder = CORPORA / ("code" if addition == "code" else "sample-english")
        texts = {path.stem: path.read_text(encoding="utf-8") for path in folder.glob("*.txt")}
        return dict(sorted(texts.items()))
    try:
        paths = [fetch(source.file) for source in sources() if source.role == "english"]
    except UnavailableError as error:
        raise UnavailableError(
            "The English texts are out of reach: {error} Run `minitok corpus fetch` with the "
            "internet, or set MINITOK_MIRROR.",
            error=error,
        ) from None
    return {path.stem: extract(path) for path in paths}
