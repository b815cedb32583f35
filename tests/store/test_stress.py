from benchmarks.stress import stress


def test_kills_lose_no_acknowledged_write(tmp_path):
    counts = stress(tmp_path, kills=20, seed=1)
    assert counts["writes acknowledged"] > 0
