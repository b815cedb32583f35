"""Scala."""

from pathlib import Path

from ingest.languages.java.peer import JavaPeer
from ingest.languages.scala.definitions import ScalaWalker
from ingest.resolve.values import Value


class Scala(JavaPeer):
    name = "scala"
    walker = ScalaWalker
    library = Path(__file__).with_name("library")
    prelude = "scala.scala"
    tuple_class = "Tuple"
    call_member = "apply"
    calls_need_no_brackets = True

    def getter_name(self, holder: Value, name: str) -> str:
        return name


LANGUAGE = Scala()
