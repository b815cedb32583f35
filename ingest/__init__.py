"""Turns source files into nodes and edges. Knows nothing of stores, servers or terminals."""
