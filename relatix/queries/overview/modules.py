"""Cut a tree of files into a readable number of modules, along its own folders."""

from collections import defaultdict
from collections.abc import Mapping

_ROOMY = 14
"""Folders are opened, largest first, while the modules stay this few."""
_DOMINANT_SHARE = 0.5
"""A folder with more of the code than this is opened however many modules that makes."""
_SMALL_SHARE = 0.15


def partition(sizes: Mapping[str, int], top: str) -> dict[str, list[str]]:
    """The files of each module: a folder `a/`, the files directly in one `a/*`, or a file."""
    if top in sizes:
        return {top: [top]}
    total = sum(sizes.values())

    def size(name: str) -> int:
        return sum(sizes[file] for file in modules[name])

    modules = _opened(f"{top}/" if top else "", list(sizes))
    while closed := [name for name in modules if name.endswith(("/", "*"))]:
        largest = max(closed, key=size)
        parts = _opened(largest, modules[largest])
        roomy = len(modules) + len(parts) - 1 <= _ROOMY and size(largest) > total * _SMALL_SHARE
        if not roomy and size(largest) <= total * _DOMINANT_SHARE:
            break
        del modules[largest]
        modules |= parts
    return modules


def _opened(name: str, files: list[str]) -> dict[str, list[str]]:
    if name.endswith("*"):
        return {file: [file] for file in files}
    parts = defaultdict(list)
    for file in files:
        folder, slash, _ = file[len(name) :].partition("/")
        parts[f"{name}{folder}/" if slash else f"{name}*"].append(file)
    if len(parts.get(f"{name}*", ())) == 1:
        [file] = parts.pop(f"{name}*")
        parts[file] = [file]
    return dict(parts)
