"""How often `search` has the right symbol in its top five, on model-labelled questions.

python benchmarks/search_quality.py
"""

import statistics
import time
import tomllib
from collections import Counter
from pathlib import Path

from indexed import indexed

from relatix.operations.search import SEARCH, SearchArguments
from relatix.workspace import Workspace

QUESTIONS = tomllib.loads(Path(__file__).with_name("search_questions.toml").read_text())
TOP = 5


def rank_of(workspace: Workspace, question: str, answers: list[str]) -> int | None:
    hits = SEARCH.run(workspace, SearchArguments(question)).results.rows
    return next((n for n, hit in enumerate(hits, 1) if hit.id.endswith(tuple(answers))), None)


def main() -> None:
    asked, first, found = Counter[str](), Counter[str](), Counter[str]()
    for corpus in dict.fromkeys(corpus for corpora in QUESTIONS.values() for corpus in corpora):
        with indexed(corpus) as workspace:
            seconds = []
            for group, corpora in QUESTIONS.items():
                for question, answers in corpora.get(corpus, {}).items():
                    started = time.process_time()
                    rank = rank_of(workspace, question, answers)
                    seconds.append(time.process_time() - started)
                    asked[group] += 1
                    first[group] += rank == 1
                    if rank and rank <= TOP:
                        found[group] += 1
                    else:
                        print(f"  missed ({group}, rank {rank or 'over 10'}): {question}")
            median = statistics.median(seconds) * 1000
            print(f"{corpus}: first search {seconds[0]:.2f} CPU s, median {median:.1f} ms")
    for group, count in asked.items():
        share = found[group] / count
        print(f"{group}: top five {found[group]}/{count} ({share:.0%}), first {first[group]}")


if __name__ == "__main__":
    main()
