"""A book, or an author's books, from the API of the Wolne Lektury library."""

import os
from collections.abc import Generator
from typing import Any
from urllib.parse import urlsplit

from minitok.corpus.cleaning import Removals, Work, is_heldout_title
from minitok.corpus.extraction import wolne_lektury_body
from minitok.corpus.reading import tidy
from minitok.errors import MinitokError
from minitok.support.downloads import NotFoundError, is_same_host, read_page
from minitok.support.files import decoding, parse_json
from minitok.support.messages import translatable

CREDIT = "Wolne Lektury (https://wolnelektury.pl). Each work has its own licence."
_MAX_PAGE_BYTES = 50_000_000


def works(slug: str, removed: Removals, retries: int) -> Generator[Work, None, None]:
    """The texts in reading order, each once, downloaded only as they are asked for."""
    library = _Library(retries)
    waiting = library.find(slug)[::-1]
    visited = set()
    while waiting:
        link = waiting.pop()
        if link in visited:
            continue
        visited.add(link)
        try:
            book = library.book(link)
            name, title = urlsplit(link).path.rstrip("/").rpartition("/")[2], str(book["title"])
            if is_heldout_title(name) or is_heldout_title(title):
                removed.add("held-out works, by title", name=name)
            elif book["txt"] and book["language"] != "pol":
                removed.add("works not in Polish", name=name)
            elif book["txt"]:
                yield _work(name, title, library.text(str(book["txt"])), removed)
            elif book["children"]:
                waiting += _links(book["children"], link)[::-1]
            else:
                removed.add("works with no text", name=name)
        except NotFoundError:
            removed.add("works that the server lacks", name=link)
        except _ForeignLinkError as error:
            removed.add("links to other hosts", name=str(error))


def _work(name: str, title: str, text: str, removed: Removals) -> Work:
    body = wolne_lektury_body(text, title)
    header, _, footer = text.partition(body) if body else ("", "", text)
    if header or footer:
        removed.add("title blocks and licence footers", header + footer, name)
    licence = tidy(footer.removeprefix("-----")) or "not stated"
    return Work(name, body, tidy(header).partition("\n")[0], licence, title)


class _ForeignLinkError(MinitokError):
    pass


class _Library:
    def __init__(self, retries: int) -> None:
        self._base = os.environ.get("WOLNELEKTURY_ENDPOINT", "https://wolnelektury.pl").rstrip("/")
        self._retries = retries
        self._books: dict[str, Any] = {}

    def find(self, slug: str) -> list[str]:
        """The link of the book with this slug, or else those of the author's books."""
        book, author = (
            f"{self._base}/api/{p}/" for p in (f"books/{slug}", f"authors/{slug}/books")
        )
        try:
            self.book(book)
            return [book]
        except NotFoundError:
            pass
        try:
            return _links(parse_json(self.text(author), author), author)
        except NotFoundError:
            raise NotFoundError(
                "Wolne Lektury has no book and no author {slug!r}. The slug is the end of a "
                "page's address, such as lalka or boleslaw-prus.",
                slug=slug,
            ) from None

    def book(self, link: str) -> Any:
        if link not in self._books:
            book = parse_json(self.text(link), link)
            if not isinstance(book, dict) or {"title", "language", "txt", "children"} - set(book):
                raise MinitokError(
                    "{link} does not describe a book. The API may have changed.", link=link
                )
            self._books[link] = book
        return self._books[link]

    def text(self, link: str) -> str:
        if not is_same_host(link, self._base):
            raise _ForeignLinkError(link)
        # A server behind a proxy may write http in its links, although it was asked by https.
        url = urlsplit(link)._replace(scheme=urlsplit(self._base).scheme).geturl()
        page = read_page(url, max_bytes=_MAX_PAGE_BYTES, retries=self._retries)
        with decoding(url, "utf-8", translatable("A login page may be in the way.")):
            return page.decode("utf-8-sig").replace("\r\n", "\n")


def _links(books: Any, where: str) -> list[str]:
    try:
        return [str(book["href"]) for book in books]
    except (KeyError, TypeError):
        raise MinitokError(
            "{where} does not list books. The API may have changed.", where=where
        ) from None
