import pytest

from relatix.limits import MAX_TEST_COMMAND_CHARACTERS
from relatix.queries.impact.commands import Projects, Target


@pytest.mark.parametrize(
    ("manifests", "target", "command"),
    [
        ({}, "t/test_a.py A.test_x", "python -m pytest t/test_a.py::A::test_x"),
        ({}, "-t/test_$(x).py test_x", "python -m pytest './-t/test_$(x).py::test_x'"),
        ({"api/setup.py": ""}, "api/test_a.py ", "(cd api && python -m pytest test_a.py)"),
        ({"manage.py": "x"}, "app/tests.py A.test_x", "python manage.py test app.tests.A.test_x"),
        (
            {"tests/runtests.py": "import django"},
            "tests/basic/tests.py A",
            "env PYTHONPATH=. python tests/runtests.py basic.tests.A",
        ),
        ({"package.json": '{"vitest": "1"}'}, "a.test.ts ", "npx vitest run a.test.ts"),
        ({"package.json": '{"jest": "1"}'}, "a.test.js ", "npx jest --runTestsByPath a.test.js"),
        ({"package.json": "{}"}, "a.test.js ", "node --test a.test.js"),
        ({"go.mod": ""}, "tax/a_test.go TestRate", "go test ./tax -run '^(TestRate)$'"),
        ({"package.json": '{"test": "ava"}'}, "a.test.js ", "npm test"),
        ({"go.mod": ""}, "a_test.go ", "go test ."),
        ({"Cargo.toml": ""}, "src/lib.rs tests.adds", "cargo test -- tests::adds"),
    ],
)
def test_each_project_gets_its_runner(make_project, manifests, target, command):
    path, names = target.split(" ")
    targets = [Target(path, tuple(filter(None, names.split("."))))]
    assert Projects(make_project(manifests)).commands(targets) == [command]


def test_a_long_selection_widens_its_fullest_files_first(tmp_path):
    many = [Target("test_a.py", (f"test_{number}",)) for number in range(500)]
    commands = Projects(tmp_path).commands([*many, Target("test_b.py", ("test_x",))])
    assert commands == ["python -m pytest test_a.py test_b.py::test_x"]


def test_many_files_widen_to_their_folders(tmp_path):
    targets = [Target(f"tests/unit/test_{n}.py", ()) for n in range(MAX_TEST_COMMAND_CHARACTERS)]
    assert Projects(tmp_path).commands(targets) == ["python -m pytest tests/unit"]


@pytest.mark.parametrize("marker", ["mail/requirements.txt", "mail/.git"])
def test_python_tests_run_in_their_own_service(make_project, marker):
    root = make_project({marker: "", "mail/tests/requirements.txt": "pytest"})
    commands = Projects(root).commands([Target("mail/tests/test_a.py", ())])
    assert commands == ["(cd mail && python -m pytest tests/test_a.py)"]
