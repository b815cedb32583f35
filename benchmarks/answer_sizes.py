"""The characters and calls that 20 questions about Django take: Relatix, codegraph, grep-and-read.

    python benchmarks/answer_sizes.py [--codegraph NPM_PREFIX | --alone]

codegraph gets each question through `explore`, the one tool that it offers by default. The grep
side is a lucky agent: its first pattern is right, and it then reads only the lines that it needs.
"""

import argparse
import subprocess
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from speed_parts.bench import LARGE, Bench

QUESTIONS = tomllib.loads(Path(__file__).with_name("agent_questions.toml").read_text())["question"]
LINES_READ = 80
GREP_CHARACTERS = 30_000
"""Agents' tools cut a long output, so a flood of matches counts for no more than this."""


def grep_and_read(project: Path, question: dict[str, Any]) -> list[str]:
    replies = []
    if "grep" in question:
        folder = question.get("folder", "django")
        grep = ["git", "grep", "-inE", "-e", question["grep"], "--", f"{folder}/*.py"]
        found = subprocess.run(grep, cwd=project, capture_output=True, text=True, check=True)
        replies.append(found.stdout[:GREP_CHARACTERS])
    for place in question.get("read", ()):
        path, _, start = place.partition(":")
        text = (project / path).read_text()
        replies.append("\n".join(text[text.index(start) :].splitlines()[:LINES_READ]))
    return replies


def ask_all(bench: Bench) -> dict[str, list[list[str]]]:
    """For each way of asking, the replies to each question."""
    project = bench.indexed(LARGE)
    with bench.relatix.serving(project) as server:
        replies = {"Relatix": [[server.call(**call) for call in q["relatix"]] for q in QUESTIONS]}
    if bench.codegraph:
        with bench.codegraph.serving(project) as server:
            replies["codegraph"] = [
                [server.call("codegraph_explore", query=q["text"])] for q in QUESTIONS
            ]
    return replies | {"grep and read": [grep_and_read(project, q) for q in QUESTIONS]}


def is_right(question: dict[str, Any], replies: list[str]) -> bool:
    return all(any(part in reply for reply in replies) for part in question["answer"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--codegraph", type=Path, metavar="DIR", help="an npm prefix that has it")
    parser.add_argument("--alone", action="store_true", help="leave codegraph out")
    with tempfile.TemporaryDirectory() as scratch:
        replies = ask_all(Bench(Path(scratch), parser.parse_args()))
    print(f"| Question | {' | '.join(replies)} |\n|---|{'---|' * len(replies)}")
    for question, *answers in zip(QUESTIONS, *replies.values(), strict=True):
        cells = [
            f"{len(''.join(a)):,}{'' if is_right(question, a) else ' (miss)'}" for a in answers
        ]
        print(f"| {question['text']} | {' | '.join(cells)} |")
    totals = {
        "Characters": lambda answers: sum(len("".join(answer)) for answer in answers),
        "Calls": lambda answers: sum(map(len, answers)),
        "Right": lambda answers: sum(map(is_right, QUESTIONS, answers)),
    }
    for title, total in totals.items():
        print(f"| **{title}** | {' | '.join(f'{total(each):,}' for each in replies.values())} |")


if __name__ == "__main__":
    main()
