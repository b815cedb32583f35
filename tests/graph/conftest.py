import pytest

from relatix import Graph


@pytest.fixture(params=["memory", "disk"])
def graph(request, tmp_path):
    with Graph(tmp_path / "graph" if request.param == "disk" else None) as opened:
        yield opened
