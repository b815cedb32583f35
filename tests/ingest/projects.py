"""Resolving a project that is held in memory."""

from collections import defaultdict

from ingest.catalog import classify
from ingest.extract import extract
from ingest.resolve import Resolver


class Project:
    def __init__(self, files):
        self.extractions = {
            path: extract(path, content if isinstance(content, bytes) else content.encode())
            for path, content in sorted(files.items())
            if classify(path) in ("source", "manifest")
        }
        self._providers = defaultdict(list)
        for path, extraction in self.extractions.items():
            for share in extraction.shares:
                self._providers[share].append(path)

    def facts(self, path):
        return self.extractions[path].facts if path in self.extractions else None

    def has(self, path):
        return path in self.extractions

    def providers(self, key):
        return self._providers.get(key, ())

    def graphs(self, paths=None):
        resolver = Resolver(self)
        return {path: resolver.resolve(path) for path in paths or self.extractions}
