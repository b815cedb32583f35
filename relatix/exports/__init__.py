"""The graph in the formats of other tools, written as a stream from plain nodes and edges."""
