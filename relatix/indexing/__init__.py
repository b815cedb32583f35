"""Keeps the index equal to what a full build of the files on disk would give."""
