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


@pytest.mark.parametrize(
    "path, source",
    [
        ("a.ts", "export function tax(x: number) {\n  return x * 2;\n}\n"),
        ("a.js", "const tax = (x) => {\n  return x * 2;\n};\n"),
        ("a.go", "package a\n\nfunc tax(x int) int {\n\treturn x * 2\n}\n"),
        ("A.java", "class A {\n  int tax(int x) {\n    return x * 2;\n  }\n}\n"),
        ("a.rs", "fn tax(x: i32) -> i32 {\n    return x * 2;\n}\n"),
        ("a.c", "int tax(int x) {\n  return x * 2;\n}\n"),
    ],
)
def test_other_languages(path, source):
    def of(text, name="tax"):
        (found,) = [v for k, v in fingerprints(path, text.encode()).items() if k.endswith(name)]
        return found

    assert of(source.replace("return x * 2", "// Why.\n\nreturn x*2 /* Twice. */")) == of(source)
    assert of(source.replace("tax", "vat"), "vat") == of(source)
    assert of(source.replace("2;", "3;").replace("* 2", "* 3")) != of(source)


def test_wrapping_the_text_of_markup_does_not_count():
    def of(markup):
        return fingerprints("a.tsx", f"function f() {{ return {markup} }}".encode())["a.tsx::f"]

    assert of("(\n<p>\n  Pay\n  now\n</p>)") == of("<p>Pay now</p>") != of("<p>Pay later</p>")
