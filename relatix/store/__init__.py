"""Keys and values on disk, shared by any number of processes."""
