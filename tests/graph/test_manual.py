import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs/python-api.md"


def test_the_examples_of_the_python_api_run(make_project, monkeypatch, capsys):
    monkeypatch.chdir(make_project({"a.py": "def main():\n    run()\n\ndef run():\n    pass\n"}))
    for example in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
        exec(example, {})
    assert capsys.readouterr().out == "a.py::main ['a.py::run']\n"
