import pytest

from ingest.fingerprint import fingerprints

SOURCE = """\
def f(a, b):
    if a:
        log("x\\n y", [a, b])
        b = f(a - 1, b)
    return (a + b) * 2
"""


def digest(source, node_id="a.py::f"):
    return fingerprints("a.py", source.encode())[node_id][0]


@pytest.mark.parametrize(
    "old, new",
    [
        ("    ", "  "),
        ("\n", "\r\n"),
        ("def", "import os\n\n\ndef"),
        ("* 2", "* 2  # Twice.\n\ndef g():\n    pass"),
        ("    if", '    """Documented."""\n    # And commented.\n    if'),
        ('"', "'"),
        ("[a, b]", "[\n a,\n b,\n]"),
        ("(a + b) * 2", "(\n (a + b)\n * 2\n)"),
        ("b = f", "b = \\\n f"),
    ],
)
def test_layout_and_comments_do_not_count(old, new):
    assert old in SOURCE and digest(SOURCE.replace(old, new)) == digest(SOURCE)


@pytest.mark.parametrize(
    "old, new",
    [
        ("        b =", "    b ="),
        ("(a + b)", "a + b"),
        ("x\\n y", "z\\n y"),
        ("x\\n y", "x\\n z"),
        ("(a, b):", "(a, b=1):"),
        ("def", "@cached\ndef"),
        ("def", "async def"),
    ],
)
def test_any_other_change_does(old, new):
    assert old in SOURCE and digest(SOURCE.replace(old, new)) != digest(SOURCE)


def test_the_name_does_not_count_even_in_a_recursive_call():
    assert digest(SOURCE.replace(" f(", " g("), "a.py::g") == digest(SOURCE)
