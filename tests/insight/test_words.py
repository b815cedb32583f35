import pytest

from relatix.words import split, terms


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("parseHTTPHeader2", ["parse", "http", "header", "2"]),
        ("Middleware._check_token", ["middleware", "check", "token"]),
        ("getURLsFor", ["get", "urls", "for"]),
        ("CaféCrème", ["cafe", "creme"]),
        ("ПолучитьДанные", ["получить", "данные"]),
        ("用户登录", ["用户", "户登", "登录"]),
        ("__", []),
    ],
)
def test_split(text, words):
    assert split(text) == words


@pytest.mark.parametrize(
    "forms",
    [
        "render rendering renderer rendered",
        "validate validation validator validated",
        "create created creation creates",
        "query queries queried",
        "cookie cookies",
        "class classes",
        "run running",
        "use used using",
    ],
)
def test_forms_of_a_word_share_a_term(forms):
    assert len(set(terms(forms))) == 1


def test_filler_is_dropped():
    assert terms("where is the token") == ["token"]
