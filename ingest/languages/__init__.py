"""One package for each language. `ingest.catalog` says which files each one reads."""
