"""Both sources against a loopback server. The books and the replies are made up."""

import io
import json
import random
from pathlib import Path

import pytest

from minitok import Tokenizer
from minitok.corpus import dynaword, web
from minitok.corpus.extraction import wolne_lektury_body

FOOTER = "-----\nTa lektura, podobnie jak inne, jest zmyślona.\n\nLicencja: CC BY-SA 3.0.\n"
PARQUET = "/datasets/SlayerLab/polish-dynaword/resolve/main/data/wikinews/wikinews.parquet"


@pytest.fixture
def site(server, sample, monkeypatch):
    monkeypatch.setenv("WOLNELEKTURY_ENDPOINT", server.url)
    monkeypatch.setattr(web, "load_corpus", lambda name=None: sample)  # or it would be downloaded
    monkeypatch.setattr("minitok.support.downloads.MAX_RETRY_WAIT_SECONDS", 0.01)
    return server


def listed(site, slugs):
    return [{"slug": slug, "href": f"{site.url}/api/books/{slug}/"} for slug in slugs]


def add_book(site, slug, text=None, parts=(), **fields):
    path = f"/media/book/txt/{slug}.txt"
    book = {"title": slug.title(), "language": "pol", "children": listed(site, parts)}
    book["txt"] = site.url + path if text else ""
    site.routes[f"/api/books/{slug}/"] = json.dumps(book | fields).encode()
    whole = f"Autor Nieznany\n\n{slug}\n\n\n\n\n{text}\n\n\n{FOOTER}"
    site.routes[path] = whole.replace("\n", "\r\n").encode()
    return path


def add_author(site, slugs):
    site.routes["/api/authors/autor/books/"] = json.dumps(listed(site, slugs)).encode()


def text_of(name):
    return Path(f"data/text/{name}.txt").read_bytes().decode()


def report_of(name):
    return json.loads(Path(f"data/reports/{name}.json").read_bytes())


def removed_from(name):
    return {reason: entry["count"] for reason, entry in report_of(name)["removed"].items()}


def too_many(handler):
    handler.reply(429, Retry_After=0)


def cut(handler):
    handler.reply(200, b"Pocz", Content_Length=500)


def failing_first(failures, route):
    waiting = list(failures)

    def answer(handler):
        if waiting:
            return waiting.pop(0)(handler)
        return route(handler) if callable(route) else handler.reply(200, route)

    return answer


def test_nested_parts_come_in_order_with_their_licences(site, cli):
    add_book(site, "saga", parts=["tom", "epilog"])
    add_book(site, "tom", parts=["a", "b", "saga"])
    for slug, text in {"a": "Żuk.\n\n-----\nDalej.", "b": "Ćma.", "epilog": "Koniec."}.items():
        add_book(site, slug, text)
    result = cli("corpus", "fetch", "WolneLektury:Saga")
    assert Path(result.out.strip()) == Path("data/text/wolnelektury-saga.txt")
    assert text_of("wolnelektury-saga") == "Żuk.\n-----\nDalej.\nĆma.\nKoniec.\n"
    works = report_of("wolnelektury-saga")["works"]
    assert [work["name"] for work in works] == ["a", "b", "epilog"]
    assert all("CC BY-SA 3.0" in w["licence"] and w["author"] == "Autor Nieznany" for w in works)
    assert "title blocks and licence footers: 3" in result.err


def test_an_author_gives_each_polish_book_once_and_nothing_held_out(site, sample, cli):
    add_book(site, "cykl", parts=["wiersz", "zaginiony"])
    add_book(site, "wiersz", "Jeden.")
    add_book(site, "gedicht", "Eins.", language="ger")
    add_book(site, "zapowiedz")
    add_book(site, "wybor", sample.heldout["stories"])
    never = [add_book(site, "pan-tadeusz", "A."), add_book(site, "n", "B.", title="Namiętność")]
    add_author(site, ["wiersz", "cykl", "gedicht", "zapowiedz", "wybor", "pan-tadeusz", "n"])
    assert "titles alone" in cli("corpus", "fetch", "wolnelektury:autor").err
    assert text_of("wolnelektury-autor") == "Jeden.\n"
    assert removed_from("wolnelektury-autor") == {
        "title blocks and licence footers": 2,
        "works that the server lacks": 1,
        "works not in Polish": 1,
        "works with no text": 1,
        "held-out works, by content": 1,
        "held-out works, by title": 2,
    }
    assert not set(never) & set(site.requests)


def test_a_429_and_a_cut_connection_are_retried(site, cli):
    path = add_book(site, "bajka", "Cała bajka.")
    site.routes[path] = failing_first([too_many, cut], site.routes[path])
    assert cli("corpus", "fetch", "wolnelektury:bajka").code == 0
    assert text_of("wolnelektury-bajka") == "Cała bajka.\n"


@pytest.mark.parametrize(("failure", "cause"), [(too_many, "429"), (cut, "connection")])
def test_a_lasting_failure_leaves_the_old_file(site, cli, failure, cause):
    path = add_book(site, "bajka", "Stara.")
    cli("corpus", "fetch", "wolnelektury:bajka")
    site.routes[path] = failure
    assert cli("corpus", "fetch", "wolnelektury:bajka", "--retries", 2).refused(cause)
    assert site.requests.count(path) == 1 + 3
    assert [file.read_bytes() for file in Path("data/text").glob("[!.]*")] == [b"Stara.\n"]


def test_links_and_redirects_stay_on_the_host(site, cli, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
    elsewhere = site.url.replace("127.0.0.1", "localhost") + "/inny"  # this server, renamed
    add_book(site, "obca", txt=elsewhere)
    path = add_book(site, "swoja", "Swoja.")
    site.routes["/nowa"] = site.routes[path]
    site.routes[path] = lambda handler: handler.reply(302, Location="/nowa")
    add_author(site, ["obca", "swoja"])
    cli("corpus", "fetch", "wolnelektury:autor")
    assert text_of("wolnelektury-autor") == "Swoja.\n"
    assert removed_from("wolnelektury-autor")["links to other hosts"] == 1
    site.routes[path] = lambda handler: handler.reply(302, Location=elsewhere)
    assert cli("corpus", "fetch", "wolnelektury:swoja").refused("another host")
    assert "/inny" not in site.requests


def test_each_source_has_its_cap_and_train_reads_the_result(site, cli):
    add_book(site, "a", "żółw\n" * 100)
    add_book(site, "b", "kot\n" * 100)
    unread = add_book(site, "c", "pies")
    add_author(site, ["a", "c"])
    cli("corpus", "fetch", "wolnelektury:autor", "wolnelektury:b=0.00002", "--max-mb", 0.00003)
    assert (text_of("wolnelektury-autor"), text_of("wolnelektury-b")) == ("żółw\n" * 3, "kot\n" * 5)
    assert report_of("wolnelektury-b")["reached_cap"]
    assert unread not in site.requests
    assert cli("train", "data/text", "--vocab-size", 258, "--workers", 1).code == 0
    assert len(Tokenizer.load("tokenizer.json").encode("kot")) == 1


def test_an_empty_source_is_explained_and_the_others_are_still_written(site, cli):
    add_book(site, "pan-tadeusz", "A.")
    add_book(site, "b", "B.")
    assert cli("corpus", "fetch", "wolnelektury:pan-tadeusz", "wolnelektury:b").refused("held-out")
    assert [file.name for file in Path("data/text").glob("[!.]*")] == ["wolnelektury-b.txt"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(None, "no book and no author"), (b"<html>", "not JSON"), (b"[]", "describe a book")],
)
def test_replies_that_are_no_book(site, cli, reply, cause):
    site.routes["/api/books/x/"] = reply
    assert cli("corpus", "fetch", "wolnelektury:x").refused(cause)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lalka"], "not a source"),
        (["wolnelektury:../lalka"], "not a source"),
        (["dynaword:wikinews=0"], "above 0"),
        (["--max-mb", "nan"], "above 0"),
        (["wolnelektury:a=2"], "twice"),
    ],
)
def test_mistakes_are_refused_before_any_request(site, cli, arguments, cause):
    assert cli("corpus", "fetch", "wolnelektury:a", *arguments).refused(cause)
    assert not site.requests


def parquet_of(texts, column="text"):
    pyarrow = pytest.importorskip("pyarrow")
    parquet = pytest.importorskip("pyarrow.parquet")
    ids = [f"w{number}" for number in range(len(texts))]
    table = pyarrow.table({"id": ids, column: texts, "license": ["CC BY 2.5"] * len(texts)})
    file = io.BytesIO()
    parquet.write_table(
        table, file, data_page_size=20_000, write_batch_size=8, use_dictionary=False
    )
    return file.getvalue()


def in_ranges(data, sent):
    def answer(handler):
        first, last = map(int, handler.headers["Range"].removeprefix("bytes=").split("-"))
        sent.append(last + 1 - first)
        span = f"bytes {first}-{last}/{len(data)}"
        handler.reply(206, data[first : last + 1], Content_Range=span)

    return answer


def test_a_small_cap_reads_a_small_part_of_one_big_row_group(site, cli, monkeypatch):
    monkeypatch.setattr(dynaword, "BUFFER_BYTES", 50_000)
    rng, sent = random.Random(0), []
    texts = [rng.randbytes(500).hex() for _ in range(5_000)]
    data = parquet_of(texts)
    site.routes[PARQUET] = lambda handler: handler.reply(302, Location="/cdn")
    site.routes["/cdn"] = in_ranges(data, sent)
    assert cli("corpus", "fetch", "dynaword:wikinews=0.1").code == 0
    assert text_of("dynaword-wikinews").split() == texts[:99]
    assert sum(sent) < len(data) / 10
    assert report_of("dynaword-wikinews")["works"][98] == {"name": "w98", "licence": "CC BY 2.5"}


def test_a_server_without_ranges_gives_the_same_clean_text(site, sample, cli):
    stub = "Ten artykuł jest zalążkiem, więc go rozbuduj."
    site.routes[PARQUET] = parquet_of([f"A.\r\n{stub}", None, sample.heldout["law"], f"{stub}\nB."])
    assert "all of it" in cli("corpus", "fetch", "dynaword:wikinews").err
    assert text_of("dynaword-wikinews") == f"A.\n{stub}\nB.\n"
    removed = removed_from("dynaword-wikinews")
    assert removed == {"held-out works, by content": 1, "repeated lines": 1}


def test_books_in_dynaword_lose_their_footers(site, cli):
    site.routes[PARQUET.replace("wikinews", "wolne_lektury")] = parquet_of([f"A.\n{FOOTER}"])
    cli("corpus", "fetch", "dynaword:wolne_lektury")
    assert text_of("dynaword-wolne_lektury") == "A.\n"


@pytest.mark.slow
def test_ranges_are_retried_and_a_lasting_failure_is_named(site, cli):
    data = parquet_of(["Jeden.", "Dwa."])
    serve = in_ranges(data, [])

    def cut_range(handler):
        span = f"{handler.headers['Range'].replace('=', ' ')}/{len(data)}"
        handler.reply(206, b"PA", Content_Range=span, Content_Length=len(data))

    site.routes[PARQUET] = failing_first([too_many, serve, cut_range, too_many], serve)
    assert cli("corpus", "fetch", "dynaword:wikinews").code == 0
    site.routes[PARQUET] = failing_first([serve], too_many)
    result = cli("corpus", "fetch", "dynaword:wikinews")
    assert result.refused("429") and "damaged" not in result.err
    assert text_of("dynaword-wikinews") == "Jeden.\nDwa.\n"


def test_files_that_are_not_dynaword(site, cli):
    wrong_column = parquet_of(["A."], column="body")
    assert cli("corpus", "fetch", "dynaword:wikinews").refused("wikibooks")
    for data, cause in ((b"<html>login</html>", "not Parquet"), (wrong_column, "no column")):
        site.routes[PARQUET] = in_ranges(data, [])
        assert cli("corpus", "fetch", "dynaword:wikinews").refused(cause)


def test_dynaword_is_sent_the_users_token(site, cli, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    serve = in_ranges(parquet_of(["Jeden."]), [])
    site.routes[PARQUET] = lambda h: (
        serve(h) if "secret" in h.headers["Authorization"] else h.reply(401)
    )
    assert cli("corpus", "fetch", "dynaword:wikinews").code == 0


@pytest.mark.parametrize("start", ["Był sobie kot.\n\nI pies.", "Rozdział I\n\nPowrót", "Wiersz"])
def test_a_book_with_no_title_block_is_kept_whole(start):
    text = f"{start}\n\n\n\nDalej."
    assert wolne_lektury_body(text, "Bajka") == text
    assert wolne_lektury_body(f"Jan Nowak\n\nBajka\n\n\n\n{text}", "Bajka") == text
