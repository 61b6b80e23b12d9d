import pytest

from minitok import MinitokError, Tokenizer
from minitok.corpus import manifest


def test_a_hub_name_is_downloaded_once(server, small):
    server.routes["/owner/model/resolve/main/tokenizer.json"] = small.to_json().encode()
    server.routes["/owner/model/resolve/main/tokenizer_config.json"] = b'{"chat_template": "{{1}}"}'
    assert Tokenizer.load("owner/model").chat_template == "{{1}}"
    server.requests.clear()
    assert Tokenizer.load("owner/model").merges == small.merges
    assert server.requests == []


def test_a_model_with_only_a_vocab_txt(server):
    server.routes["/owner/bert/resolve/main/vocab.txt"] = b"[UNK]\nkot\n"
    assert Tokenizer.load("owner/bert").encode("kot") == [1]


def test_a_proxy_need_not_say_why_a_file_is_missing(server):
    server.routes["/owner/bert/resolve/main/vocab.txt"] = b"[UNK]\nkot\n"
    server.routes[FILE] = lambda h: h.reply(404, X_Error_Code=None, X_Repo_Commit=None)
    assert Tokenizer.load("owner/bert").encode("kot") == [1]


def test_an_unknown_name(server):
    with pytest.raises(MinitokError, match="the hub does not have it"):
        Tokenizer.load("owner/nothing")


@pytest.mark.parametrize("name", ["out/tokenizer.json", "typo", "../a", "a/b/c"])
def test_a_mistyped_path_is_not_sent_to_the_hub(server, name):
    with pytest.raises(MinitokError, match="There is no tokenizer"):
        Tokenizer.load(name)
    assert server.requests == []


def test_a_401_is_most_likely_a_typo(server):
    server.routes["/owner/modle/resolve/main/tokenizer.json"] = lambda h: h.reply(401)
    with pytest.raises(MinitokError, match=r"typo.*HF_TOKEN"):
        Tokenizer.load("owner/modle")


FILE = "/owner/model/resolve/main/tokenizer.json"


def test_the_login_of_the_hubs_own_tool_is_used(server, no_data, small):
    no_data.with_name("token").write_text("hf_secret", encoding="utf-8")
    data = small.to_json().encode()
    server.routes[FILE] = lambda h: h.reply(
        *((200, data) if h.headers["Authorization"] == "Bearer hf_secret" else (401,))
    )
    assert Tokenizer.load("owner/model").merges == small.merges


def test_the_hubs_own_offline_switch_is_heeded(server, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(MinitokError, match="HF_HUB_OFFLINE"):
        Tokenizer.load("owner/model")
    assert server.requests == []


def test_a_429_is_waited_out_for_as_long_as_it_says(server, small, monkeypatch):
    waits, data = [], small.to_json().encode()
    monkeypatch.setattr("time.sleep", waits.append)
    server.routes[FILE] = lambda h: (
        h.reply(200, data) if waits else h.reply(429, RateLimit='"api";r=0;t=55')
    )
    assert Tokenizer.load("owner/model").merges == small.merges
    assert 55 <= waits[0] <= 60


def test_a_huge_file_is_refused_before_it_is_read(server):
    server.routes[FILE] = lambda h: h.reply(200, b"{", Content_Length=10**9)
    with pytest.raises(MinitokError, match="the limit is"):
        Tokenizer.load("owner/model")


def test_a_mirror_takes_a_folder_of_templates(server, small, tmp_path, monkeypatch):
    monkeypatch.setattr(manifest, "fetch_everything", dict)
    server.routes[FILE] = small.to_json().encode()
    for name in ("chat_template", "additional_chat_templates/rag"):
        server.routes[f"/owner/model/resolve/main/{name}.jinja"] = b"{{ 1 }}"
    Tokenizer.load("owner/model")
    assert manifest.write_mirror(tmp_path / "m") == manifest.write_mirror(tmp_path / "m") == 3
    assert Tokenizer.load(tmp_path / "m/hub/owner/model").config["chat_template"] == {
        "rag": "{{ 1 }}"
    }


@pytest.mark.parametrize("name", ["pl-32k", "cl100k_base", "owner/model"])
def test_ones_own_folder_wins_with_a_word(name, cli, no_data, small):
    Tokenizer.from_merges({}).save_pretrained(no_data / "hub/owner/model")
    small.save_pretrained(name)
    with pytest.warns(UserWarning, match="from the current folder"):
        assert Tokenizer.load(name).merges == small.merges
