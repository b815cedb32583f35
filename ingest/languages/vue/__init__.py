"""The script parts of Vue components."""

from ingest.languages.typescript.components import Component


class Vue(Component):
    name = "vue"


LANGUAGE = Vue()
