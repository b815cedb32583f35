"""Scores the `calls` edges against what compilers bind. `docs/accuracy.md` has the method."""
