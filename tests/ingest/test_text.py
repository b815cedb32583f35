import pytest

from ingest.text import decode

TEXT = "# café ü\ndef naïve(): ...\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "latin-1"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


@pytest.mark.parametrize("text", ["", "é", "🚀🚀", "\x1b[31m—", "税" * 500, "¿Ã©?", "\0"])
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == text


def test_any_bytes_give_text():
    assert len(decode(bytes(range(14, 256)))) == 242
