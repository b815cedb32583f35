"""Bytes to text, however the file was saved."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def decode(data: bytes) -> str:
    """The text of a file, with no byte order mark and every line ended by a line feed."""
    # Code is not prose: with a one-character sample, only validity picks the encoding.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    text = str(match)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
