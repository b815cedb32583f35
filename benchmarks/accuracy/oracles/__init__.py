"""Each oracle takes a scratch copy of a package and gives the rows of its truth file.

The first row holds `oracle` and `files`. Definitions are keyed by any text until they are written.
"""

from benchmarks.accuracy.oracles import clang, programs, pyright, rust_analyzer

ORACLES = {
    "python": pyright.bind,
    "typescript": programs.bind_typescript,
    "javascript": programs.bind_typescript,
    "go": programs.bind_go,
    "java": programs.bind_java,
    "c": clang.bind,
    "rust": rust_analyzer.bind,
}
