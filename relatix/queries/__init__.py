"""Questions about the graph. Each answers with plain data, and knows nothing of how it is shown."""
