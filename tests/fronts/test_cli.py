"""What every command shares, and `relatix find`."""

import json
import os
import subprocess
import sys

import pytest

from docs.make_reference import pages
from relatix.cli.app import COMMANDS


@pytest.fixture(scope="module")
def project(make_project):
    return make_project(
        {
            "cart.py": "class Cart:\n    def total(self): pass\n",
            "[red]名\x1b[31m.py": "def total(): pass\n",
        }
    )


def test_help_lists_every_command_on_one_whole_line(run_relatix, home):
    def listed(*group):
        done = run_relatix(*group, "--help", cwd=home, env={"COLUMNS": "80"})
        return done.stdout.partition("Commands:")[2].strip()

    assert [line.split()[0] for line in listed().splitlines()] == list(COMMANDS)
    assert "..." not in listed() + listed("explore") + listed("memory")
    assert run_relatix("--version", cwd=home).stdout.startswith("relatix ")
    assert "Did you mean 'show'?" in run_relatix("shwo", cwd=home, status=2).stderr


def test_the_shell_completes_commands_and_options(run_relatix, home):
    for words, expected in {
        "relatix fi": "find",
        "relatix find --cur": "--cursor",
        "relatix install --client cu": "cursor",
        "relatix show --label ca": "calls",
    }.items():
        asked = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        done = run_relatix(cwd=home, env=asked | {"_RELATIX_COMPLETE": "complete_bash"})
        assert done.stdout.split() == [expected]


def test_a_query_imports_no_server(project):
    command = [sys.executable, "-X", "importtime", "-m", "relatix", "find", "Cart", "--json"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "relatix.cli.options" in imported
    assert not imported & {"mcp", "starlette", "rich", "tree_sitter"}


def test_find_by_name_type_and_prop(project, run_relatix):
    def ids(*arguments):
        page = json.loads(run_relatix("find", "--json", *arguments, cwd=project).stdout)
        return [node["id"] for node in page["rows"]], page["total"]

    assert ids("total", "--limit", "1", "--cursor", "1") == (["cart.py::Cart.total"], 2)
    assert ids("--type", "class", "path=cart.py") == (["cart.py::Cart"], 1)
    assert "give a name" in run_relatix("find", cwd=project, status=2).stderr


@pytest.mark.parametrize("command", ["find total", "search total", "memory search"])
def test_every_list_says_how_to_go_on_and_when_a_cursor_is_past_its_end(
    make_project, run_relatix, command
):
    root = make_project({"a.py": "def total(): pass\n", "b.py": "def total(): pass\n"})
    for text in ("Prices are in cents", "Refunds take a week"):
        run_relatix("memory", "add", text, cwd=root)
    first = run_relatix(*command.split(), "--limit", "1", cwd=root).stdout
    assert "1 more; see --limit or --cursor 1" in first
    assert "past the last row" in run_relatix(*command.split(), "--cursor", "9", cwd=root).stdout


def test_a_folder_is_named_from_the_current_one_or_from_the_root(make_project, run_relatix):
    root = make_project({"a/lib/x.py": "", "b/lib/y.py": ""}, repository=True)
    for given, meant in {"lib": "a/lib", ".": "a", "b/lib": "b/lib", "../b": "b"}.items():
        done = run_relatix("overview", given, cwd=root / "a")
        assert done.stdout.startswith(f"{meant}: 1 file")


def test_a_label_that_draws_nothing_is_answered_with_those_that_would(project, run_relatix):
    done = run_relatix("show", "Cart", "--label", "call", cwd=project)
    assert "Its edges have the labels: contains" in done.stderr


@pytest.mark.parametrize("command", ["memory review --about Cart", "show Cart total --possible"])
def test_an_option_that_would_do_nothing_is_refused(project, run_relatix, command):
    option = next(word for word in command.split() if word.startswith("--"))
    assert option in run_relatix(*command.split(), cwd=project, status=2).stderr


def test_names_stay_text_on_any_pipe(project, run_relatix):
    plain = run_relatix("find", "total", cwd=project).stdout
    assert r"[red]名\x1b[31m.py:1" in plain and "\x1b" not in plain
    narrow = run_relatix("find", "total", cwd=project, env={"PYTHONIOENCODING": "cp1252"}).stdout
    assert r"[red]\u540d\x1b[31m.py:1" in narrow
    assert "\x1b" not in run_relatix("find", "--root", "\x1b[2J", "x", cwd=project, status=2).stderr


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_ends_the_command_quietly(project, options):
    reader, writer = os.pipe()
    os.close(reader)
    command = ["relatix", "find", "total", *options]
    done = subprocess.run(command, cwd=project, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.parametrize(
    "command",
    ["export", "status", "show a", "memory search", "clear", "doctor", "ui", "serve --read-only"],
)
def test_reading_a_graph_that_is_not_there_fails_and_creates_nothing(run_relatix, home, command):
    done = run_relatix(*command.split(), "--db", "~/typo/graph", cwd=home, status=1)
    assert "there is no graph at ~/typo/graph" in done.stderr
    assert not (home / "typo").exists()


@pytest.mark.parametrize("command", ["import -", "memory add text", "serve"])
def test_writing_to_a_graph_that_is_not_there_creates_it(run_relatix, home, command):
    run_relatix(*command.split(), "--db", "~/new/graph", cwd=home)
    run_relatix("export", "--db", "~/new/graph", cwd=home)


@pytest.mark.parametrize("command", ["memory add - <&-", "import - <&-", "export >&-"])
def test_a_closed_stream_is_an_empty_one(project, command):
    done = subprocess.run(f"relatix {command}", shell=True, cwd=project, capture_output=True)
    assert b"Traceback" not in done.stderr and done.returncode == (2 if "add" in command else 0)


def test_a_question_in_a_home_folder_says_why_there_is_no_code(run_relatix, start_server, home):
    assert "is not a project" in run_relatix("show", "f", cwd=home, status=1).stderr
    server = start_server("relatix", "serve", cwd=home)
    assert "is not a project" in server.call("explain", symbol="f")
    assert server.call("add_node", id="f").startswith("Successfully")
    assert "Found 0" in server.call("query_neighbors", node="f", cursor=0)


def test_the_reference_pages_are_current():
    for path, content in pages().items():
        assert path.read_text("utf-8") == content, "run: python docs/make_reference.py"
