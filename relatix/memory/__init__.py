"""Memories: notes in an agent's words, tied to code, that know when the code has changed."""
