"""The script parts of Svelte components."""

from ingest.languages.typescript.components import Component


class Svelte(Component):
    name = "svelte"


LANGUAGE = Svelte()
