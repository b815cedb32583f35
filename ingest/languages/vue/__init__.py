"""The script parts of Vue components."""

from ingest.languages.typescript.components import Component
from ingest.languages.typescript.scopes import Place
from ingest.languages.typescript.walker import ScriptWalker

_COMPONENT = "<component>"


class VueWalker(ScriptWalker):
    def literal_place(self) -> Place:
        """In an options object, `this` has the methods and computed values of the component."""
        place = super().literal_place()
        option = self.label.partition(".")[0]
        if self.in_function or option not in ("", "methods", "computed", "watch"):
            return place
        this = self.space(_COMPONENT)
        self.places[this] = Place(_COMPONENT, "", this)
        is_member = self.label in ("methods", "computed")
        return Place(_COMPONENT if is_member else place.space, place.parent, this)


class Vue(Component):
    name = "vue"
    walker = VueWalker


LANGUAGE = Vue()
